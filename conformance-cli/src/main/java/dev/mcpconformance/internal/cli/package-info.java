/** The command line. */
@NullMarked
package dev.mcpconformance.internal.cli;

import org.jspecify.annotations.NullMarked;
