package dev.mcpconformance.internal.spec;

import java.util.Locale;

/** The transports that the specification defines. */
public enum TransportKind {
    STDIO,
    /** Streamable HTTP, of either era. */
    HTTP,
    /** The HTTP+SSE transport of 2024-11-05. */
    SSE;

    /** The name in reports. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
