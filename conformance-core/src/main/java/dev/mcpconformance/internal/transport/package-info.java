/** Moves frames to and from a server, and judges nothing. */
@NullMarked
package dev.mcpconformance.internal.transport;

import org.jspecify.annotations.NullMarked;
