package dev.mcpconformance.internal.wire;

/** How large and how deep one message may be. */
public record WireLimits(int messageBytes, int nesting) {
    public static final WireLimits DEFAULT = new WireLimits(32 << 20, 500);

    /** A parsed value takes far more room than its text, so their number is bounded too. */
    int values() {
        return Math.max(messageBytes / 32, 1 << 16);
    }

    public LimitExceeded tooLarge() {
        return new LimitExceeded("The server sent a message of more than " + messageBytes + " bytes.", "--max-message");
    }
}
