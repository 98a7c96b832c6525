package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpRequest.Purpose;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The open HTTP requests of one connection, each tied to the message that it carries. */
final class HttpTraffic {
    private static final int REMEMBERED_EVENTS = 2000;

    /** Names an exchange without keeping it in memory. */
    private record Asker(Id id, long number) {}

    private final History history;
    private final Observer observer;
    private final Map<HttpRequest, HttpExchange> open = new LinkedHashMap<>();
    /** For each recent event id, the request whose stream had it. */
    private final Map<String, Asker> streamOfEvent = new LinkedHashMap<>();

    private boolean used;
    private @Nullable HttpExchange getStream;

    HttpTraffic(History history, Observer observer) {
        this.history = history;
        this.observer = observer;
    }

    /** Whether the connection is one over HTTP, as far as its traffic has shown. */
    boolean isUsed() {
        return used;
    }

    HttpExchange track(HttpRequest request, long nanos) {
        used = true;
        return open.computeIfAbsent(request, unseen -> {
            Optional<Exchange> asker = request.body().isPresent()
                    ? history.of(request.body().get())
                    : request.headers()
                            .get(Headers.LAST_EVENT_ID)
                            .map(streamOfEvent::get)
                            .flatMap(known ->
                                    history.withId(known.id(), exchange -> exchange.number() == known.number()));
            HttpExchange http = new HttpExchange(request, nanos, asker.orElse(null));
            asker.filter(exchange -> !exchange.isAnswered()).ifPresent(exchange -> exchange.travelsBy(http));
            return http;
        });
    }

    void take(HttpEvent event) {
        HttpExchange http = event instanceof HttpEvent.Requested
                ? track(event.request(), event.nanos())
                : open.get(event.request());
        if (http == null) {
            return;
        }
        http.take(event);
        if (http.is(Purpose.LISTEN) && http.isDecided() && !http.request().isOnTrial()) {
            getStream = http;
        }
        if (event instanceof HttpEvent.Dispatched dispatched) {
            remember(dispatched.fields().id(), http);
            observer.dispatched(http, dispatched.fields());
        } else if (event instanceof HttpEvent.Finished) {
            open.remove(event.request());
            if (http.wasEndedByServer() && http.isResumable()) {
                http.retry().ifPresent(wait -> http.asker().ifPresent(asker -> asker.noteRetry(wait)));
            }
            observer.finished(http);
        }
    }

    private void remember(@Nullable String eventId, HttpExchange http) {
        if (eventId != null && eventId.length() < 1000) {
            http.asker().ifPresent(asker -> streamOfEvent.put(eventId, new Asker(asker.id(), asker.number())));
            if (streamOfEvent.size() > REMEMBERED_EVENTS) {
                streamOfEvent.remove(streamOfEvent.keySet().iterator().next());
            }
        }
    }

    Optional<HttpExchange> carrierOf(Frame frame) {
        return frame.carrier().map(response -> open.get(response.request()));
    }

    Optional<HttpExchange> getStream() {
        return Optional.ofNullable(getStream);
    }

    /** Whether anything can still arrive. */
    boolean isOpen() {
        return !open.isEmpty();
    }

    /** Tells of the requests that the connection's end has left open. */
    void close(long nanos) {
        List.copyOf(open.keySet())
                .forEach(request ->
                        take(new HttpEvent.Finished(request, HttpEvent.End.CLOSED_BY_CLIENT, "", false, nanos)));
    }

    /** Whether this is HTTP's way of saying no, in which a JSON-RPC error is only an explanation and answers nothing. */
    static boolean isRefusal(HttpResponse response, Exchange asker, Message reply) {
        if (response.isSuccess()) {
            return false;
        }
        if (response.isRateLimit() || (response.status() == 401 && asker.kind() != Exchange.Kind.TRIAL)) {
            return true;
        }
        return switch (asker.kind()) {
            case NOTIFICATION, RESPONSE, STRAY_RESPONSE -> reply.id().isNullOrAbsent();
            case REQUEST ->
                !reply.id().equals(asker.id())
                        && (response.suggestsGateway()
                                || (response.endsSession() && !reply.hasErrorCode(ErrorCode.METHOD_NOT_FOUND)));
            default -> false;
        };
    }

    /** Whether the reply belongs to another request, which was open at the time and never got it. */
    boolean isMisrouted(Exchange receiver) {
        Message reply = receiver.reply().orElseThrow();
        return receiver.http().filter(http -> !http.is(Purpose.LEGACY_MESSAGE)).isPresent()
                && history.withId(reply.id(), owner -> owner.wasSentBefore(reply))
                        .filter(owner -> owner.kind() == Exchange.Kind.REQUEST)
                        .filter(owner -> owner.reply()
                                .map(other -> !other.id().equals(owner.id())
                                        && other.id().equals(receiver.id()))
                                .orElse(!owner.isCancelled()))
                        .isPresent();
    }
}
