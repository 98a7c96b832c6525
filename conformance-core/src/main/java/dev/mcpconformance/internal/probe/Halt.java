package dev.mcpconformance.internal.probe;

/** Ends a check early. */
public final class Halt extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Halt(String reason) {
        super(reason, null, false, false);
    }

    /** The reason says why, and how to make the check run. */
    public static Halt skip(String reason) {
        return new Halt(reason);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }

    static Halt rateLimited() {
        return new Halt(
                "The server answers 429 (too many requests), and asks for more waiting than the deadline allows. Run fewer checks with --only, or raise --timeout.");
    }
}
