/** Turns suspects into faults by experiment: repeats each on a fresh connection, shrinks it, and names its cause. */
@NullMarked
package dev.mcpconformance.internal.engine.confirm;

import org.jspecify.annotations.NullMarked;
