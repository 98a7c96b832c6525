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

    /** The revision whose text holds for this transport, when a server has agreed on that one over it. */
    public Revision describedBy(Revision agreed) {
        return switch (this) {
            case STDIO -> agreed;
            case HTTP -> agreed.isBefore(Revision.V2025_03_26) ? Revision.V2025_03_26 : agreed;
            case SSE -> Revision.V2024_11_05;
        };
    }
}
