package dev.mcpconformance.internal.recording;

/** Who wrote some bytes. */
public enum Source {
    CLIENT,
    SERVER,
    /** The server's error stream. */
    STDERR
}
