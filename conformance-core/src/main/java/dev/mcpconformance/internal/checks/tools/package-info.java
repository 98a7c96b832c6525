/** Checks of tools, their progress and their tasks. */
@NullMarked
package dev.mcpconformance.internal.checks.tools;

import org.jspecify.annotations.NullMarked;
