/** The HTTP transports: Streamable HTTP of both eras, and HTTP+SSE. */
@NullMarked
package dev.mcpconformance.internal.transport.http;

import org.jspecify.annotations.NullMarked;
