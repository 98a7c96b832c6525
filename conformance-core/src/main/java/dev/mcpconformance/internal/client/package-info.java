/** A correct MCP client on raw frames, which also sends what a check asks it to. */
@NullMarked
package dev.mcpconformance.internal.client;

import org.jspecify.annotations.NullMarked;
