/** Checks that ids come back verbatim. */
@NullMarked
package dev.mcpconformance.internal.checks.ids;

import org.jspecify.annotations.NullMarked;
