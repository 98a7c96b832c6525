package dev.mcpconformance.internal.wire;

/** The server went past one of the kit's limits. The message names the limit and the option that raises it. */
public final class LimitExceeded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LimitExceeded(String what, String option) {
        super(what + " Raise the limit with " + option + " if that is intended.", null, false, false);
    }
}
