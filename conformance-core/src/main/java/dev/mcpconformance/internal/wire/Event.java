package dev.mcpconformance.internal.wire;

/** Something that a transport saw. */
public sealed interface Event
        permits Event.Received, Event.Ended, Event.Overflowed, Event.Paused, Event.Barred, HttpEvent {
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

    /** The transport sends nothing until then, because the server asked it to slow down. */
    record Paused(long untilNanos, long nanos) implements Event {}

    /** The server cannot be reached, or no longer lets the client in. */
    record Barred(Unreachable cause, long nanos) implements Event {}
}
