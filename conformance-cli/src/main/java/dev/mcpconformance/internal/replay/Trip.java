package dev.mcpconformance.internal.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Redaction;
import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.wire.BodyReader;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpRequest.Purpose;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One recorded HTTP exchange, told to the ledger as the kit's own transport would tell it. */
final class Trip {
    private static final Pattern ENDPOINT_EVENT = Pattern.compile("(?m)^event: ?endpoint");
    private static final Pattern FIRST_EVENT = Pattern.compile("(?ms)^data:.*(\r?\n){2}");
    private static final int LONGEST_PRELUDE = 4096;

    /** Finds the dialogue of a request. The defaults suit a run, whose recording says all that would have to be inferred. */
    interface Routes {
        Dialogue of(long connection, Fact.Request head, JsonNode body, boolean opens, long nanos);

        /** The stream of HTTP+SSE has named the endpoint for this dialogue's POSTs. */
        void announced(String endpoint, Dialogue dialogue);

        default void issued(String session, Dialogue dialogue) {}

        /** The frame with this number, if the ledger has it already. */
        default Optional<Frame> frame(long number) {
            return Optional.empty();
        }

        default boolean isOpen(Dialogue dialogue) {
            return true;
        }

        default boolean isLegacyEndpoint(String url) {
            return false;
        }

        /** Whether this client draws the status in the normal course of things, so that no reply is due. */
        default boolean isRoutineRefusal(int status, Dialogue dialogue) {
            return false;
        }
    }

    /** A request that the ledger knows of. */
    private record Entered(Dialogue dialogue, HttpExchange http) {}

    private final long connection;
    private final Fact.Request head;
    private final Routes routes;
    private final JsonReader json;
    private final Watcher watcher;

    /** The body of the request. For a GET, the start of the response until that shows which transport it is. */
    private ByteArrayOutputStream held = new ByteArrayOutputStream();

    private Fact.@Nullable Response response;
    private @Nullable Entered entered;
    private @Nullable BodyReader body;
    private boolean unjudged;
    private boolean hasGap;

    private Optional<Label> label = Optional.empty();
    private boolean isRoutineRefusal;

    private long now;

    Trip(long connection, Fact.Request head, Routes routes, JsonReader json, Watcher watcher) {
        this.connection = connection;
        this.head = head;
        this.routes = routes;
        this.json = json;
        this.watcher = watcher;
    }

    void accept(Fact fact, long nanos) {
        now = nanos;
        if (unjudged || (entered != null && !routes.isOpen(entered.dialogue()))) {
            return;
        }
        try {
            take(fact);
        } catch (LimitExceeded limit) {
            watcher.overflowed(limit);
            take(new Fact.Gap(response == null ? Source.CLIENT : Source.SERVER, ""));
        }
    }

    private void take(Fact fact) {
        if (fact instanceof Fact.Data data) {
            takeData(data);
        } else if (fact instanceof Fact.Framed frame) {
            label = frame.label();
        } else if (fact instanceof Fact.Sent && !mayBeLegacyStream()) {
            enter(purpose());
        } else if (fact instanceof Fact.Response given) {
            response = given;
            // A server may refuse a request before it has all of it.
            unjudged = entered == null && !mayBeLegacyStream();
            respond();
        } else if (fact instanceof Fact.Gap gap) {
            takeGap(gap);
        } else if (fact instanceof Fact.HungUp) {
            stopWaiting();
        } else if (fact instanceof Fact.Undelivered undelivered) {
            excuse("the server could not be reached (" + undelivered.reason() + ")");
            abandon();
        } else if (fact instanceof Fact.Finished finished) {
            finish(finished);
        }
    }

    private void takeData(Fact.Data data) {
        if (data.from() == Source.SERVER && body != null) {
            body.accept(data.bytes(), data.bytes().length);
            return;
        }
        if (held.size() + data.bytes().length > json.limits().messageBytes()) {
            throw json.limits().tooLarge();
        }
        held.writeBytes(data.bytes());
        if (data.from() == Source.SERVER
                && (held.size() > LONGEST_PRELUDE
                        || FIRST_EVENT.matcher(held.toString(ISO_8859_1)).find())) {
            enterStream();
        }
    }

    private boolean mayBeLegacyStream() {
        return head.purpose().isEmpty()
                && head.method().equals("GET")
                && purpose() == Purpose.LISTEN
                && !head.headers().has(Headers.SESSION_ID);
    }

    private void enterStream() {
        byte[] prelude = held.toByteArray();
        enter(ENDPOINT_EVENT.matcher(new String(prelude, ISO_8859_1)).find() ? Purpose.LEGACY_STREAM : Purpose.LISTEN);
        respond();
        if (body != null) {
            body.accept(prelude, prelude.length);
        }
    }

    private Purpose purpose() {
        if (head.purpose().isPresent()) {
            return head.purpose().get();
        }
        if (head.method().equals("POST")) {
            return routes.isLegacyEndpoint(head.url()) ? Purpose.LEGACY_MESSAGE : Purpose.MESSAGE;
        }
        if (head.method().equals("DELETE")) {
            return Purpose.END_SESSION;
        }
        if (!head.headers().get("Accept").orElse("").contains(HttpResponse.EVENT_STREAM)) {
            return Purpose.DOCUMENT;
        }
        return head.headers().has(Headers.LAST_EVENT_ID) ? Purpose.RESUME : Purpose.LISTEN;
    }

    private void enter(Purpose purpose) {
        Optional<Frame> known = routes.frame(head.frame());
        Frame message = head.method().equals("POST") ? known.orElseGet(this::readBody) : null;
        held = new ByteArrayOutputStream();
        HttpRequest request = new HttpRequest(purpose, uri(), head.headers(), message);
        boolean opens = purpose == Purpose.LEGACY_STREAM
                || request.json().path("method").asText().equals("initialize");
        Dialogue dialogue = routes.of(connection, head, request.json(), opens, now);
        HttpRequest made = head.trial() ? request.onTrial(UnaryOperator.identity()) : request;
        HttpExchange http = known.isPresent() ? dialogue.requested(made, now) : dialogue.sent(made, now);
        entered = new Entered(dialogue, http);
        if (purpose == Purpose.RESUME) {
            http.asker().ifPresent(asker -> dialogue.patience().resume(asker, now));
        } else if (purpose == Purpose.END_SESSION && !head.trial()) {
            dialogue.patience().stopAll(any -> true, now);
        }
    }

    private Frame readBody() {
        Frame read = Frame.read(held.toByteArray(), json).at(now);
        return label.map(read::labelled).orElse(read);
    }

    private URI uri() {
        return URI.create(head.url().replaceAll("[^\\w/?&=*.~-]", "_").replaceFirst("^/+", "/"));
    }

    private void respond() {
        if (entered == null || response == null) {
            return;
        }
        Dialogue dialogue = entered.dialogue();
        HttpResponse given = new HttpResponse(entered.http().request(), response.status(), response.headers());
        if (given.isSuccess() && !head.headers().has(Headers.SESSION_ID)) {
            given.headers().get(Headers.SESSION_ID).ifPresent(session -> routes.issued(session, dialogue));
        }
        isRoutineRefusal = routes.isRoutineRefusal(given.status(), dialogue);
        if (isRoutineRefusal) {
            excuse("the server refused the request with HTTP " + given.status());
        }
        if (isRoutineRefusal
                && (given.status() < 400
                        || (given.status() != 405 && head.method().equals("GET")))) {
            // The rules know no redirects, and take a GET for one that the client had every right to make.
            abandon();
            return;
        }
        dialogue.accept(new HttpEvent.Responded(given, now));
        body = reader(dialogue, given);
    }

    private BodyReader reader(Dialogue dialogue, HttpResponse given) {
        Id asked = Id.from(given.request().json().path("id"));
        Consumer<Event> events = event -> {
            if (event instanceof HttpEvent http) {
                dialogue.accept(http);
            } else if (event instanceof Event.Received received
                    && !received.isRepeated()
                    && (!isRoutineRefusal
                            || received.frame().messages().stream()
                                    .anyMatch(reply ->
                                            asked.isValid() && reply.id().equals(asked)))) {
                dialogue.accept(received);
            }
        };
        return new BodyReader(
                given, json, events, endpoint -> routes.announced(resolve(endpoint), dialogue), () -> now);
    }

    private String resolve(String endpoint) {
        String path = head.url().split("\\?", 2)[0];
        boolean relative = !endpoint.startsWith("/") && !endpoint.matches("\\w+://.*");
        String base = endpoint.startsWith("?") ? path : path.substring(0, path.lastIndexOf('/') + 1);
        return Redaction.url(relative ? base + endpoint : endpoint);
    }

    private void takeGap(Fact.Gap gap) {
        if (entered == null) {
            unjudged = true;
            held = new ByteArrayOutputStream();
        } else if (gap.from() == Source.SERVER) {
            hasGap = true;
            Dialogue dialogue = entered.dialogue();
            excuse("its reply may be in a gap of the recording");
            if (entered.http().is(Purpose.LEGACY_STREAM)) {
                dialogue.lost(Source.SERVER);
            }
            // Events go on after the one that was lost. The rest of a JSON body is of no use.
            body = entered.http()
                    .response()
                    .filter(HttpResponse::isEventStream)
                    .map(given -> reader(dialogue, given))
                    .orElse(null);
            if (body == null) {
                abandon();
            }
        }
    }

    /** Ends the exchange in a way that no rule holds against the server. */
    private void abandon() {
        finish(new Fact.Finished(HttpEvent.End.CLOSED_BY_CLIENT, ""));
        unjudged = true;
    }

    private void excuse(String why) {
        Entered known = entered;
        if (known != null) {
            known.http().asker().ifPresent(asker -> known.dialogue().patience().excuse(asker, why));
        }
    }

    private void stopWaiting() {
        Entered known = entered;
        if (head.purpose().isPresent() && head.purpose().get() == Purpose.LEGACY_STREAM) {
            return; // The kit records for itself when it hangs up.
        }
        if (known != null && known.http().is(Purpose.LEGACY_STREAM)) {
            known.dialogue().accept(new Event.InputEnded(now));
        } else if (known != null && !known.http().is(Purpose.LEGACY_MESSAGE)) {
            known.http().asker().ifPresent(asker -> known.dialogue().patience().stop(asker, now));
        }
    }

    private void finish(Fact.Finished finished) {
        if (entered == null && response != null) {
            enterStream();
        }
        if (entered == null) {
            return;
        }
        HttpEvent.End end = hasGap ? HttpEvent.End.CLOSED_BY_CLIENT : finished.end();
        if (body == null) {
            entered.dialogue()
                    .accept(new HttpEvent.Finished(entered.http().request(), end, finished.reason(), false, now));
        } else {
            body.finish(end);
        }
        if (head.purpose().isEmpty()
                && entered.http().is(Purpose.LEGACY_STREAM)
                && end != HttpEvent.End.CLOSED_BY_CLIENT
                && !head.trial()) {
            entered.dialogue().accept(new Event.Ended("closed the event stream", "", now));
        }
        if (!head.trial()) {
            stopWaiting();
        }
    }
}
