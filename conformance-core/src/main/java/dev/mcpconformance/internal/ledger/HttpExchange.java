package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpRequest.Purpose;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.SseEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One HTTP request, and what has come of it so far. */
public final class HttpExchange {
    private static final int KEPT_REPLIES = 4;

    private final HttpRequest request;
    private final long nanos;
    private final @Nullable Exchange asker;
    private final List<Message> replies = new ArrayList<>(1);
    private @Nullable HttpResponse response;
    private HttpEvent.@Nullable Finished ending;
    private SseEvent.@Nullable Fields firstEvent;

    private Optional<String> lastEventId = Optional.empty();
    private Optional<Duration> retry = Optional.empty();

    HttpExchange(HttpRequest request, long nanos, @Nullable Exchange asker) {
        this.request = request;
        this.nanos = nanos;
        this.asker = asker;
    }

    public HttpRequest request() {
        return request;
    }

    /** When the request was made. */
    public long nanos() {
        return nanos;
    }

    public boolean is(Purpose purpose) {
        return request.purpose() == purpose;
    }

    /** The message in the body or, for a stream that is resumed, in the body of the POST that opened it. */
    public Optional<Exchange> asker() {
        return Optional.ofNullable(asker);
    }

    public Optional<HttpResponse> response() {
        return Optional.ofNullable(response);
    }

    /** Zero while there is no response. */
    public int status() {
        return response == null ? 0 : response.status();
    }

    public boolean isSuccess() {
        return response != null && response.isSuccess();
    }

    public boolean isEventStream() {
        return response != null && response.isEventStream();
    }

    public Optional<String> header(String name) {
        return response().flatMap(head -> head.headers().get(name));
    }

    /** The first few replies that came in this response, whatever they answer. */
    public List<Message> replies() {
        return List.copyOf(replies);
    }

    public boolean hasErrorCode(int code) {
        return replies.stream().anyMatch(reply -> reply.hasErrorCode(code));
    }

    public Optional<HttpEvent.Finished> ending() {
        return Optional.ofNullable(ending);
    }

    public boolean isOver() {
        return ending != null;
    }

    /** Whether the server or the network ended it, and not the client. */
    public boolean wasEndedByServer() {
        return ending != null && ending.end() != HttpEvent.End.CLOSED_BY_CLIENT;
    }

    /** Whether the server ended the response itself, and no broken connection did. */
    public boolean endedCleanly() {
        return ending != null && ending.end() == HttpEvent.End.COMPLETE;
    }

    /** The start of the body, once the exchange is over. */
    public String body() {
        return ending == null || response == null ? "" : ending.text();
    }

    /** From the request to the end; zero until then. */
    public Duration duration() {
        return Duration.ofNanos(ending == null ? 0 : ending.nanos() - nanos);
    }

    public Optional<SseEvent.Fields> firstEvent() {
        return Optional.ofNullable(firstEvent);
    }

    public Optional<String> lastEventId() {
        return lastEventId;
    }

    public Optional<Duration> retry() {
        return retry;
    }

    /** Whether a client would ask for the rest of this stream with {@code Last-Event-ID}. */
    public boolean isResumable() {
        return isEventStream() && !isStateless() && (lastEventId.isPresent() || is(Purpose.RESUME));
    }

    /** Whether the request follows 2026-07-28. */
    public boolean isStateless() {
        return request.headers()
                .get(Headers.PROTOCOL_VERSION)
                .flatMap(Revision::of)
                .filter(revision -> revision.era() == Era.STATELESS)
                .isPresent();
    }

    /** Whether the way by which a reply should come is closed for good. */
    boolean isDeadEnd() {
        return wasEndedByServer() && (is(Purpose.LEGACY_MESSAGE) ? !isSuccess() : !isResumable());
    }

    void take(HttpEvent event) {
        if (event instanceof HttpEvent.Responded responded) {
            response = responded.response();
        } else if (event instanceof HttpEvent.Dispatched dispatched) {
            firstEvent = firstEvent == null ? dispatched.fields() : firstEvent;

            lastEventId = Optional.ofNullable(dispatched.fields().id())
                    .filter(id -> !id.isEmpty())
                    .or(this::lastEventId);
            retry = Optional.ofNullable(dispatched.fields().retry()).or(this::retry);
        } else if (event instanceof HttpEvent.Finished finished) {
            ending = finished;
        }
    }

    void add(Message reply) {
        if (replies.size() < KEPT_REPLIES) {
            replies.add(reply);
        }
    }

    /** Whether it shows what the server made of the request: by its end, by a reply, or by the stream that a GET opened. */
    public boolean isDecided() {
        return isOver()
                || !replies.isEmpty()
                || (isEventStream() && request.body().isEmpty());
    }
}
