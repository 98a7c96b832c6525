package dev.mcpconformance.internal.result;

/** What fails a server though no MUST says so in as many words. docs/cli.md lists them, and nothing else may fail. */
public enum Ruling {
    /** The server refuses a string id, or an integer id within ±(2^53−1). */
    VALID_ID_REFUSED,
    /** The server exits after valid input. */
    EXIT_ON_VALID_INPUT,
    /** A call that the user wrote gets no reply and no progress within the timeout. */
    WRITTEN_CALL_OVERDUE,
    /** An expectation that the user wrote is not met. */
    EXPECTATION_UNMET
}
