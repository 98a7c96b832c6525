package dev.mcpconformance.internal.wire;

/** The server is not there, or does not let the kit in. The message names the cause and what to try. */
public final class Unreachable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String received;
    private final String output;
    private final boolean isOfLogin;

    public Unreachable(String cause) {
        this(cause, "", "");
    }

    /** Takes what came instead of MCP, and what the server's process wrote. Either may be empty. */
    public Unreachable(String cause, String received, String output) {
        this(cause, received, output, false);
    }

    private Unreachable(String cause, String received, String output, boolean isOfLogin) {
        super(cause, null, false, false);
        this.received = received;
        this.output = output;
        this.isOfLogin = isOfLogin;
    }

    /** The kit got no token. */
    public static Unreachable ofLogin(String cause) {
        return new Unreachable(cause, "", "", true);
    }

    public static Unreachable ofLogin(String cause, Document answer) {
        return new Unreachable(cause, Excerpts.of(answer.response(), answer.body()), "", true);
    }

    /** The same, with this before its cause. */
    public Unreachable after(String preface) {
        return new Unreachable(preface + getMessage(), received, output, isOfLogin);
    }

    public String received() {
        return received;
    }

    public String output() {
        return output;
    }

    public boolean isOfLogin() {
        return isOfLogin;
    }
}
