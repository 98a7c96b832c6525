package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;
import static dev.mcpconformance.internal.spec.TransportKind.HTTP;
import static dev.mcpconformance.internal.spec.TransportKind.SSE;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpRequest.Purpose;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.SseEvent;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How bodies and event streams are written, opened and ended. */
final class StreamRules {
    private static final String NO_STREAM = "The server answered no request with an event stream.";

    static final List<Rule> ALL = List.of(
            rule("http.messages-only", "Bodies and events carry JSON-RPC messages that a client can read")
                    .detail(
                            "Names broken JSON, a marker such as [DONE], and a reply in an event of another name. Comments, empty events and other named events pass.")
                    .verifies("message.shape")
                    .over(HTTP, SSE)
                    .onFrames(StreamRules::judgeFrame),
            rule("http.sse-terminated", "A blank line ends each event")
                    .verifies("response.one-per-request")
                    .over(HTTP, SSE)
                    .whenUnseen(NO_STREAM)
                    .onHttp(HttpExchange::isEventStream, (http, context) -> {
                        if (http.ending().orElseThrow().unterminated()) {
                            context.report(Finding.fail(
                                    "No blank line follows this event, so a client never takes it and waits for ever. End each event with two line breaks.",
                                    Exhibits.of(http)));
                        }
                    }),
            rule("http.stream-priming", "A POST's stream opens with an event that has an id and no data")
                    .verifies("http.stream-priming")
                    .over(HTTP)
                    .in(revision -> revision == Revision.V2025_11_25)
                    .whenUnseen(NO_STREAM)
                    // Until initialize is answered, a server cannot know that the client takes an empty event.
                    .onHttp(
                            http -> isStreamOfRequest(http)
                                    && http.firstEvent().isPresent()
                                    && !Faults.isOpening(http.asker().orElseThrow()),
                            (http, context) -> {
                                if (http.firstEvent()
                                        .filter(first -> first.id() == null || first.hasData())
                                        .isPresent()) {
                                    context.report(Finding.warn(
                                                    "The stream does not open with an event that has an id and empty data, so a client whose connection breaks before the reply cannot resume it.",
                                                    Exhibits.of(http))
                                            .asAdvice());
                                }
                            }),
            rule("http.stream-early-close", "A stream that is closed before its reply says when to resume")
                    .detail(
                            "Before 2025-11-25 it should not be closed at all. A stream that cannot be resumed is a missing reply.")
                    .verifies("http.stream-retry", "http.stream-no-early-close")
                    .over(HTTP)
                    .in(revision -> revision.era() == Era.HANDSHAKE)
                    .whenUnseen(NO_STREAM)
                    .onHttp(StreamRules::isStreamOfRequest, StreamRules::judgeEarlyClose),
            rule("http.stream-ends", "A POST's stream ends after its reply")
                    .verifies("http.stream-ends")
                    .over(HTTP)
                    .whenUnseen(NO_STREAM)
                    .observes(StreamEnds::new),
            rule("http.stream-no-buffering", "An event stream has X-Accel-Buffering: no")
                    .verifies("http.stream-no-buffering")
                    .over(HTTP)
                    .in(revision -> revision.era() == Era.STATELESS)
                    .whenUnseen(NO_STREAM)
                    .onHttp(HttpExchange::isEventStream, (http, context) -> {
                        if (http.header("X-Accel-Buffering")
                                .filter("no"::equalsIgnoreCase)
                                .isEmpty()) {
                            context.report(Finding.warn(
                                            "The event stream lacks the header X-Accel-Buffering: no, so a proxy such as nginx may hold its events back.",
                                            Exhibits.of(http))
                                    .asAdvice());
                        }
                    }),
            rule("http.event-id-unique", "No two streams of a session share an event id")
                    .verifies("http.event-id-unique")
                    .over(HTTP)
                    .in(revision -> revision.era() == Era.HANDSHAKE)
                    .whenUnseen("The server's events have no ids.")
                    .observes(context -> new EventIds(context, new Recent<>())));

    private StreamRules() {}

    private static boolean isStreamOfRequest(HttpExchange http) {
        return http.is(Purpose.MESSAGE)
                && http.isEventStream()
                && http.asker()
                        .filter(asker -> asker.kind() == Exchange.Kind.REQUEST)
                        .isPresent();
    }

    private static void judgeFrame(Frame frame, RuleContext context) {
        HttpResponse response = frame.carrier().orElse(null);
        if (response == null || (frame.json().isArray() && frame.json().isEmpty())) {
            return;
        }
        if (frame.brokenReply().isPresent()) {
            context.report(Finding.fail(
                    "This starts like a reply and is not one valid JSON value. Let a JSON library write each message, and send one in each body or event.",
                    Exhibits.carried(frame)));
        } else if (frame.has(Flaw.OTHER_EVENT_NAME)) {
            Finding ignored = Finding.warn(
                    "The reply is in an event that is not named message, and clients ignore such events. Name it message, or leave the name out.",
                    Exhibits.carried(frame));
            context.report(
                    response.request().purpose() == Purpose.LEGACY_STREAM
                            ? ignored.asFailureOf("response.one-per-request")
                            : ignored);
        } else if (frame.messages().isEmpty()
                && response.isEventStream()
                && !frame.excerpt().isBlank()) {
            context.report(Finding.warn(
                    "The data of this event is no JSON-RPC message, and clients report an error for it. To keep a stream alive, send a comment: a line that starts with a colon.",
                    Exhibits.carried(frame)));
        }
    }

    private static void judgeEarlyClose(HttpExchange http, RuleContext context) {
        boolean closedEarly = http.endedCleanly()
                && http.isResumable()
                && http.replies().isEmpty()
                && !http.asker().orElseThrow().isCancelled();
        boolean mayPoll = context.negotiated().revision().orElse(Revision.V2025_11_25) == Revision.V2025_11_25;
        if (closedEarly && !(mayPoll && http.retry().isPresent())) {
            context.report(Finding.warn(
                            mayPoll
                                    ? "The stream was closed before its reply, with no retry field to tell the client when to resume it."
                                    : "The stream was closed before its reply, and clients of this revision may not resume it. Keep it open until the reply is sent.",
                            Exhibits.of(http))
                    .asAdviceIf(mayPoll));
        }
    }

    /** A loaded server may be slow to end one stream, so only a method whose streams never end is reported. */
    private static final class StreamEnds implements Observer {
        private static final Duration LONG_AFTER = Duration.ofMillis(700);
        private static final int MOST_METHODS = 100;

        private final RuleContext context;
        private final Set<String> seenToEnd = new HashSet<>();
        private final Map<String, Finding> leftOpen = new LinkedHashMap<>();

        StreamEnds(RuleContext context) {
            this.context = context;
        }

        @Override
        public void finished(HttpExchange http) {
            if (!isStreamOfRequest(http)
                    || http.replies().isEmpty()
                    || seenToEnd.size() + leftOpen.size() > MOST_METHODS) {
                return;
            }
            String method = http.asker().orElseThrow().method();
            Duration after = Duration.ofNanos(http.ending().orElseThrow().nanos()
                    - http.replies().get(0).frame().nanos());
            if (http.wasEndedByServer()) {
                context.judged();
                seenToEnd.add(method);
            } else if (after.compareTo(LONG_AFTER) > 0) {
                leftOpen.computeIfAbsent(
                        method,
                        first -> Finding.warn(
                                        "The stream was still open " + Durations.format(after)
                                                + " after its reply, so each call ties up a connection. End it once the reply is sent.",
                                        Exhibits.of(http))
                                .showing(Symptom.STREAM_HELD));
            }
        }

        @Override
        public void closed() {
            leftOpen.keySet().removeAll(seenToEnd);
            leftOpen.values().stream().findFirst().ifPresent(context::report);
        }
    }

    private record EventIds(RuleContext context, Recent<String, Long> streams) implements Observer {
        @Override
        public void dispatched(HttpExchange http, SseEvent.Fields event) {
            String id = event.id();
            if (id == null
                    || id.isEmpty()
                    || http.is(Purpose.RESUME)
                    || http.request().isOnTrial()) {
                return;
            }
            context.judged();
            if (streams.put(Excerpts.cut(id, 500), http.nanos())
                    .filter(earlier -> earlier != http.nanos())
                    .isPresent()) {
                context.report(Finding.fail(
                        "The event id " + Json.quote(Excerpts.cut(id, 12))
                                + " was already used on another stream of this client, so Last-Event-ID cannot say which to resume. Make each id unique, or send none.",
                        Exhibits.of(http)));
            }
        }
    }
}
