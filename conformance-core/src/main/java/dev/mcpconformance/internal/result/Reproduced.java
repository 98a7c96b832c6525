package dev.mcpconformance.internal.result;

import java.util.Locale;

/** Whether a fault showed again on a fresh connection. */
public enum Reproduced {
    ALWAYS,
    SOMETIMES,
    NOT_TRIED;

    /** The name in reports. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
