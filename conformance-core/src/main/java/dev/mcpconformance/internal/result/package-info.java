/** Findings, their evidence, and the results of a run. */
@NullMarked
package dev.mcpconformance.internal.result;

import org.jspecify.annotations.NullMarked;
