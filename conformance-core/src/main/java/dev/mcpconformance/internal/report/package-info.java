/** Writes results for people and for programs. */
@NullMarked
package dev.mcpconformance.internal.report;

import org.jspecify.annotations.NullMarked;
