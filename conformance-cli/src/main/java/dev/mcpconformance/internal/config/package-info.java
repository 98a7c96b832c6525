/** Reads the files in which MCP clients list their servers. */
@NullMarked
package dev.mcpconformance.internal.config;

import org.jspecify.annotations.NullMarked;
