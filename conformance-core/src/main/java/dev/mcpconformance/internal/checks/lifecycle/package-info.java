/** Checks of how a connection opens, and of what is agreed in it. */
@NullMarked
package dev.mcpconformance.internal.checks.lifecycle;

import org.jspecify.annotations.NullMarked;
