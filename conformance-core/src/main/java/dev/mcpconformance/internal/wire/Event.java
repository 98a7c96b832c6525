package dev.mcpconformance.internal.wire;

import java.time.Duration;

/** Something that a transport saw, or that the client decided. */
public sealed interface Event
        permits Event.Received,
                Event.Ended,
                Event.InputEnded,
                Event.GaveUp,
                Event.Overflowed,
                Event.Paused,
                Event.Barred,
                HttpEvent {
    long nanos();

    /** A frame from the server. */
    record Received(Frame frame) implements Event {
        @Override
        public long nanos() {
            return frame.nanos();
        }

        /** A check that resumes a finished stream gets its messages again, and is interested only in the replies. */
        public boolean isRepeated() {
            return frame.carrier()
                            .map(HttpResponse::request)
                            .filter(request -> request.purpose() == HttpRequest.Purpose.RESUME && request.isOnTrial())
                            .isPresent()
                    && frame.messages().stream().noneMatch(Message::isReply);
        }
    }

    /**
     * The server's output has ended.
     *
     * @param how completes "The server …", as in "exited with status 1"
     */
    record Ended(String how, String stderr, long nanos) implements Event {}

    /** The client has closed the server's input, so the server may end. */
    record InputEnded(long nanos) implements Event {}

    /**
     * The client waited this long in vain. Without that, an open request is not the server's fault.
     *
     * @param request the very frame that the ledger was told of
     */
    record GaveUp(Frame request, Duration waited, long nanos) implements Event {}

    /** The server went past a limit, and nothing more is read from it. */
    record Overflowed(LimitExceeded limit, long nanos) implements Event {}

    /** No wait counts against the server until then: it has asked for that with status 429, or the kit is renewing its token. */
    record Paused(long untilNanos, boolean isRateLimit, long nanos) implements Event {}

    /** The server cannot be reached, or no longer lets the client in. */
    record Barred(Unreachable cause, long nanos) implements Event {}
}
