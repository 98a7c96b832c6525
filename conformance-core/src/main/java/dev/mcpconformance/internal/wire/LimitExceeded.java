package dev.mcpconformance.internal.wire;

/** The server went past one of the kit's limits. The message names the limit and the option that raises it. */
public final class LimitExceeded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LimitExceeded(String what, String option) {
        super(what + " Raise the limit with " + option + " if that is intended.", null, false, false);
    }

    /** The limit behind what a transport's thread caught. Left to end that thread, a full heap would look like a server that hangs. */
    public static LimitExceeded behind(Throwable caught) {
        return caught instanceof LimitExceeded limit
                ? limit
                : new LimitExceeded("What the server sent does not fit in the kit's heap.", "-Xmx");
    }
}
