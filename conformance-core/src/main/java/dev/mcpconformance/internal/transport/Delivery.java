package dev.mcpconformance.internal.transport;

/** How frames are cut into writes. */
public enum Delivery {
    ONE_WRITE,
    WRITE_EACH,
    /** In pieces with pauses between, also inside each multi-byte character and before the newline. */
    FRAGMENTS,
    /** After a header as in the Language Server Protocol. Only to diagnose a silent server. */
    CONTENT_LENGTH
}
