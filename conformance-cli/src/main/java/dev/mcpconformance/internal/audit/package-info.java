/** Judges a recording with the rules of a run, and shows its calls. */
@NullMarked
package dev.mcpconformance.internal.audit;

import org.jspecify.annotations.NullMarked;
