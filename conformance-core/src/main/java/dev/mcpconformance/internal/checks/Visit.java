package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.probe.CodePath;

/** The connections of one revision, in their order. Each costs a start of the server. */
public enum Visit {
    /** Opens plainly, and takes most checks. */
    FIRST,
    SECOND,
    /** Ends with whatever may upset a correct server. */
    LAST;

    /** A session may use an id only once, so the code paths get the same ids on different visits. Tool calls share one. */
    static Visit of(CodePath path) {
        return switch (path) {
            case RESULT -> FIRST;
            case ERROR -> SECOND;
            case TOOL_RESULT, TOOL_ERROR -> LAST;
        };
    }
}
