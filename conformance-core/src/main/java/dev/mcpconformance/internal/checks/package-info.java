/** Checks provoke a server. There is one file for each area. */
@NullMarked
package dev.mcpconformance.internal.checks;

import org.jspecify.annotations.NullMarked;
