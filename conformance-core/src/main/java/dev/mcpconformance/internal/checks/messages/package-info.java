/** Checks of notifications, batches, framing and invalid input. */
@NullMarked
package dev.mcpconformance.internal.checks.messages;

import org.jspecify.annotations.NullMarked;
