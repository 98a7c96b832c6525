package dev.mcpconformance.internal.config;

/** What a dollar sign means in a client's file. */
enum Expansion {
    /** It is a character like any other. */
    NONE,

    /** The client expands <code>${…}</code> from its own environment. */
    BRACES,

    /** The client may leave <code>${NAME}</code> to a program such as mcp-remote, for which the entry's {@code env} wins. */
    BRACES_OR_SERVER,

    /** The client also expands {@code $NAME}. */
    BRACES_AND_BARE
}
