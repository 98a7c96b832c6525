/** Starts threads, and waits for them. */
@NullMarked
package dev.mcpconformance.internal.threads;

import org.jspecify.annotations.NullMarked;
