package dev.mcpconformance.internal.recording;

import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Label;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What an entry says. */
public sealed interface Fact {
    /** Bytes as they passed, which may be part of a message or several. The array is not copied. */
    @SuppressWarnings("ArrayRecordComponent")
    record Data(Source from, byte[] bytes) implements Fact {}

    /** The kit sends a frame, which is the next so many bytes of the client's data. */
    record Framed(long bytes, Optional<Label> label) implements Fact {}

    /** The kit has waited this long in vain for the reply to a request. */
    record GaveUp(Id id, Duration waited) implements Fact {}

    /** The kit takes replies with unknown ids for the answers to these requests. */
    record Adopted(List<Id> ids) implements Fact {}

    /** The run does not count this connection, or this HTTP exchange. */
    record SetAside() implements Fact {}

    /** A message was left out. What came of it before is to be dropped, and what follows starts a line. */
    record Gap(Source from, String reason) implements Fact {}

    /** The client has stopped waiting: it closed the server's input, stopped reading, or sent a signal. */
    record HungUp(String how) implements Fact {}

    /** The server's output has ended. {@code how} completes "The server …". */
    record Ended(String how) implements Fact {}

    /**
     * The head of an HTTP request. Its body follows as data, up to {@link Sent}.
     *
     * @param trial whether a check chose its headers, and judged the response itself
     * @param purpose what the kit made it for; empty for another client
     * @param frame the number of the {@link Framed} of this connection that it carries, from 1; otherwise 0
     */
    record Request(
            String method,
            String url,
            Headers headers,
            boolean trial,
            Optional<HttpRequest.Purpose> purpose,
            long frame)
            implements Fact {
        public Request(String method, String url, Headers headers, boolean trial) {
            this(method, url, headers, trial, Optional.empty(), 0);
        }
    }

    /** The HTTP request is whole. */
    record Sent() implements Fact {}

    /** The head of the response. Its body follows as data, without any transfer or content encoding. */
    record Response(int status, Headers headers) implements Fact {}

    /** Nothing more comes for this HTTP request. {@code reason} may be empty. */
    record Finished(HttpEvent.End end, String reason) implements Fact {}

    /** The proxy could not reach the server with this request. */
    record Undelivered(String reason) implements Fact {}

    /** Nothing passed. It dates a wait in a recording that is cut short. */
    record Idle() implements Fact {}

    /** The recorder failed, and the traffic went on without it. */
    record Stopped(String reason) implements Fact {}

    /** The recording is complete. */
    record End() implements Fact {}
}
