/** The published API: the server to test, the options of a run, and its results. */
@NullMarked
package dev.mcpconformance;

import org.jspecify.annotations.NullMarked;
