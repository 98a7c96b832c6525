/** Checks with several requests, or several clients, at once. */
@NullMarked
package dev.mcpconformance.internal.checks.concurrency;

import org.jspecify.annotations.NullMarked;
