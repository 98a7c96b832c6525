package dev.mcpconformance;

import java.util.Locale;

/** What a check found. Later versions may add constants. */
public enum Verdict {
    /** The server did what was asked. */
    PASS,
    /** The server broke a MUST, and the evidence is on the wire. */
    FAIL,
    /** The server broke a SHOULD, or does something that hurts real clients. */
    WARN,
    /** The check did not apply, or saw nothing to judge. */
    SKIP,
    /** A failure that a baseline excuses. */
    KNOWN,
    /** The run could not be made. */
    ERROR;

    /** The name in reports: {@code pass}, {@code fail} and so on. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
