package dev.mcpconformance.internal.wire;

/** The server is not there, or does not let the kit in. The message names the cause and what to try. */
public final class Unreachable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String received;
    private final String output;

    public Unreachable(String cause) {
        this(cause, "", "");
    }

    /** Takes what came instead of MCP, and what the server's process wrote. Either may be empty. */
    public Unreachable(String cause, String received, String output) {
        super(cause, null, false, false);
        this.received = received;
        this.output = output;
    }

    public String received() {
        return received;
    }

    public String output() {
        return output;
    }
}
