/** Rules judge any traffic, and send nothing. */
@NullMarked
package dev.mcpconformance.internal.rules;

import org.jspecify.annotations.NullMarked;
