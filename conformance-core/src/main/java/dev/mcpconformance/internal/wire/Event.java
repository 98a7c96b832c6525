package dev.mcpconformance.internal.wire;

/** Something that a transport saw. */
public sealed interface Event {
    long nanos();

    /** A frame from the server. */
    record Received(Frame frame) implements Event {
        @Override
        public long nanos() {
            return frame.nanos();
        }
    }

    /**
     * The server's output has ended.
     *
     * @param how completes "The server …", as in "exited with status 1"
     */
    record Ended(String how, String stderr, long nanos) implements Event {}

    /** The server went past a limit, and nothing more is read from it. */
    record Overflowed(LimitExceeded limit, long nanos) implements Event {}
}
