package dev.mcpconformance.internal.transport.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.recording.Track;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.wire.BodyReader;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request on its way: it runs the round trip, passes on its events, and remembers what came. */
final class Call {
    /** How long a stream may stay open after its reply. */
    private static final Duration LINGER = Duration.ofMillis(1500);

    private static final int MOST_LINGERING = 48;

    /** Past this many events a response is read slowly, so that an endless one leaves the kit time for the others. */
    private static final int FLOOD = 2000;

    private static final Duration PACE = Duration.ofMillis(1);

    private final HttpSite site;
    private final Requests requests;
    private final RoundTrip trip;
    private final AtomicInteger lingering;
    private final Optional<Track> connection;
    private final CountDownLatch answered = new CountDownLatch(1);
    private final CountDownLatch over = new CountDownLatch(1);
    private final JsonNode awaitedId;
    private @Nullable HttpResponse response;
    private @Nullable IOException failure;
    private @Nullable String lastEventId;
    private @Nullable Duration retry;
    private Optional<Track> track = Optional.empty();
    private String body = "";

    private long events;
    private boolean hasMessage;
    private boolean hasReply;
    private boolean hasOwnReply;

    /**
     * Prepares a request.
     *
     * @param awaitedId the id of the JSON-RPC request whose reply should come, or a missing node
     * @param lingering counts the client's streams that are open after their reply
     */
    Call(
            HttpSite site,
            Requests requests,
            HttpRequest request,
            JsonNode awaitedId,
            AtomicInteger lingering,
            Optional<Track> connection) {
        this.connection = connection;
        this.site = site;
        this.requests = requests;
        this.trip = new RoundTrip(site, requests, request);
        this.awaitedId = awaitedId;
        this.lingering = lingering;
    }

    /**
     * Returns when nothing more comes.
     *
     * @throws LimitExceeded if the server sends too much
     * @throws Unreachable if a proxy stands in the way
     */
    void run(Consumer<Event> sink, Consumer<String> endpoints) {
        track = connection.map(recorded -> recorded.request(request()));
        try {
            HttpResponse head = trip.open(sink);
            response = head;
            track.ifPresent(recorded -> recorded.response(head.status(), head.headers()));
            requests.learn(head);
            sink.accept(new HttpEvent.Responded(head, System.nanoTime()));
            BodyReader reader =
                    new BodyReader(head, site.limits().json(), event -> sink.accept(noted(event)), endpoints);
            HttpEvent.End end = trip.read((chunk, length) -> {
                track.ifPresent(recorded -> recorded.data(Source.SERVER, chunk, length));
                reader.accept(chunk, length);
            });
            track.ifPresent(recorded -> recorded.note(new Fact.Finished(end, "")));
            reader.finish(end);
        } catch (IOException e) {
            failure = e;
            HttpEvent.End end = trip.isAborted() ? HttpEvent.End.CLOSED_BY_CLIENT : HttpEvent.End.BROKEN;
            track.ifPresent(recorded -> recorded.note(new Fact.Finished(end, String.valueOf(e.getMessage()))));
            sink.accept(
                    new HttpEvent.Finished(request(), end, String.valueOf(e.getMessage()), false, System.nanoTime()));
        } finally {
            if (hasReply) {
                lingering.decrementAndGet();
            }
        }
    }

    private Event noted(Event event) {
        if (event instanceof HttpEvent.Dispatched dispatched) {
            if (++events > FLOOD && request().purpose() != HttpRequest.Purpose.LEGACY_STREAM) {
                trip.isAbortedWithin(PACE);
            }
            lastEventId = dispatched.fields().id() == null
                    ? lastEventId
                    : dispatched.fields().id();
            retry = dispatched.fields().retry() == null
                    ? retry
                    : dispatched.fields().retry();
        } else if (event instanceof HttpEvent.Finished finished) {
            body = finished.text();

        } else if (event instanceof Event.Received received) {
            List<Message> messages = received.frame().messages();
            hasMessage |= !messages.isEmpty() || received.frame().brokenReply().isPresent();
            Stream.concat(messages.stream(), received.frame().brokenReply().stream())
                    .filter(Message::isReply)
                    .forEach(this::noteReply);
        }
        return event;
    }

    private void noteReply(Message reply) {
        requests.learn(request(), reply);
        hasOwnReply |= reply.id().equals(Id.from(awaitedId));
        if (!hasReply && !awaitedId.isMissingNode()) {
            hasReply = true;
            answered.countDown();
            trip.readAtMost(lingering.incrementAndGet() > MOST_LINGERING ? Duration.ofMillis(50) : LINGER);
        }
    }

    /** A stream keeps its last event id and its retry from one connection to the next. */
    void continueFrom(Call earlier) {
        lastEventId = earlier.lastEventId;
        retry = earlier.retry;
    }

    /** Records that the ledger is not told what came of this request. */
    void setAside() {
        track.ifPresent(Track::setAside);
    }

    /** Lets go of those who wait. The transport calls it when it has drawn its conclusions. */
    void end() {
        trip.abort();
        answered.countDown();
        over.countDown();
    }

    HttpRequest request() {
        return trip.request();
    }

    RoundTrip trip() {
        return trip;
    }

    JsonNode awaitedId() {
        return awaitedId;
    }

    /** Whether a reply came, or the response ended, in this time. */
    boolean awaitAnswer(Duration most) {
        return Daemons.await(answered, most);
    }

    boolean awaitEnd(Duration most) {
        return Daemons.await(over, most);
    }

    Optional<HttpResponse> response() {
        return Optional.ofNullable(response);
    }

    Optional<IOException> failure() {
        return Optional.ofNullable(failure);
    }

    String body() {
        return body;
    }

    boolean hasMessage() {
        return hasMessage;
    }

    boolean hasReply() {
        return hasReply;
    }

    boolean hasOwnReply() {
        return hasOwnReply;
    }

    Optional<String> lastEventId() {
        return Optional.ofNullable(lastEventId).filter(id -> !id.isEmpty());
    }

    Optional<Duration> retry() {
        return Optional.ofNullable(retry);
    }
}
