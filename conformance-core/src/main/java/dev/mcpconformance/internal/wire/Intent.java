package dev.mcpconformance.internal.wire;

/** What the sender knows of its own input. It decides what a server may do with that input. */
public enum Intent {
    VALID,
    /** Valid, but for an id that the session has used before. Silence counts only once a fresh connection shows it too. */
    SHORTCUT,
    /** Valid, and beyond what every correct server can take, as a huge request is. */
    MAY_BE_REFUSED,
    /** No correct client sends it. */
    INVALID,
    /** Only its sender judges what comes of it. */
    UNJUDGED
}
