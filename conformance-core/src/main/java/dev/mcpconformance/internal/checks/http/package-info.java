/** Checks of headers, statuses, sessions and tokens. */
@NullMarked
package dev.mcpconformance.internal.checks.http;

import org.jspecify.annotations.NullMarked;
