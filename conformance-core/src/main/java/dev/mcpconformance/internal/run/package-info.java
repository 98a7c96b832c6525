/** Finds out what a server speaks, runs the checks in order, and turns what they saw into results. */
@NullMarked
package dev.mcpconformance.internal.run;

import org.jspecify.annotations.NullMarked;
