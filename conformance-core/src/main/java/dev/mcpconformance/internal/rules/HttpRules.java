package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;
import static dev.mcpconformance.internal.spec.TransportKind.HTTP;
import static dev.mcpconformance.internal.spec.TransportKind.SSE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest.Purpose;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.SseEvent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Statuses, content types and session ids, on every HTTP response. */
final class HttpRules {
    private static final Map<Integer, String> STATUS_400 = Map.of(
            ErrorCode.UNSUPPORTED_VERSION, "http.unsupported-version-400",
            ErrorCode.MISSING_CAPABILITY, "http.missing-capability-400");

    static final List<Rule> ALL = List.of(
            rule("http.notification-202", "A notification gets status 202 and no body, or an error status")
                    .verifies("http.notification-202")
                    .over(HTTP)
                    .fedBy("notification.")
                    .whenUnseen("No notification was sent.")
                    .observes(context -> new Acceptance(context, Set.of(Exchange.Kind.NOTIFICATION), "notification")),
            rule("http.response-202", "A response from the client gets status 202 and no body, or an error status")
                    .verifies("http.response-202")
                    .over(HTTP)
                    .in(revision -> revision.era() == Era.HANDSHAKE)
                    .fedBy("response.")
                    .whenUnseen("No response was sent.")
                    .observes(context -> new Acceptance(
                            context, Set.of(Exchange.Kind.RESPONSE, Exchange.Kind.STRAY_RESPONSE), "response")),
            rule("http.content-type", "A reply is labelled as the JSON or the event stream that it is")
                    .verifies("http.request-content-type")
                    .over(HTTP)
                    .onMessages(HttpRules::isInResponseToRequest, HttpRules::judgeContentType),
            rule("http.get-stream", "A GET opens an event stream at once, or gets status 405")
                    .verifies("http.get-stream-or-405", "http.endpoint-post-get")
                    .over(HTTP)
                    .in(revision -> revision.era() == Era.HANDSHAKE)
                    .fedBy("notification.initialized")
                    .whenUnseen("No GET was answered.")
                    .observes(GetStream::new),
            rule("http.error-status", "An error comes with the status that its code calls for")
                    .detail("404 for -32601, and 400 for -32021 and -32022.")
                    .verifies("http.unknown-method-404", "http.unsupported-version-400", "http.missing-capability-400")
                    .over(HTTP)
                    .in(revision -> revision.era() == Era.STATELESS)
                    .whenUnseen("The server sent none of these errors.")
                    .onMessages(
                            reply -> reply.frame().carrier().isPresent()
                                    && (reply.hasErrorCode(ErrorCode.METHOD_NOT_FOUND)
                                            || STATUS_400.keySet().stream().anyMatch(reply::hasErrorCode)),
                            HttpRules::judgeStatus),
            rule("session.id-ascii", "A session id is visible ASCII")
                    .verifies("session.id-ascii")
                    .over(HTTP)
                    .in(revision -> revision.era() == Era.HANDSHAKE)
                    .fedBy("lifecycle.initialize")
                    .whenUnseen("The server issues no session id.")
                    .onHttp(
                            http -> http.header(Headers.SESSION_ID).isPresent()
                                    && !http.request().headers().has(Headers.SESSION_ID),
                            (http, context) -> {
                                if (!http.header(Headers.SESSION_ID)
                                        .orElseThrow()
                                        .matches("[!-~]+")) {
                                    context.report(Finding.fail(
                                            "The session id is empty, or has a character outside 0x21 to 0x7E, which a client cannot be sure to send back. Use a UUID.",
                                            Exhibits.of(http)));
                                }
                            }),
            rule("sse.endpoint-event", "The stream of HTTP+SSE names its endpoint in an event of that name")
                    .verifies("sse.endpoint-event")
                    .over(SSE)
                    .fedBy("lifecycle.initialize")
                    .observes(EndpointEvent::new),
            rule("sse.two-endpoints", "On HTTP+SSE, replies come on the stream")
                    .verifies("sse.two-endpoints")
                    .over(SSE)
                    .onMessages(Message::isReply, (reply, context) -> {
                        if (reply.frame()
                                .carrier()
                                .filter(post ->
                                        post.isSuccess() && post.request().purpose() == Purpose.LEGACY_MESSAGE)
                                .isPresent()) {
                            context.report(Finding.fail(
                                    "The reply came in the response to the POST, which clients of HTTP+SSE do not read. Send it as a message event on the stream.",
                                    Exhibits.carried(reply.frame())));
                        }
                    }));

    private HttpRules() {}

    private static boolean isInResponseToRequest(Message message) {
        return message.frame()
                .carrier()
                .filter(response -> response.request().purpose() == Purpose.MESSAGE
                        && response.isSuccess()
                        && response.request().json().has("id"))
                .isPresent();
    }

    private static void judgeContentType(Message message, RuleContext context) {
        String type = message.frame().carrier().orElseThrow().mediaType();
        String cause;
        if (message.frame().has(Flaw.JSON_LINES)) {
            context.report(Finding.fail(
                            "The body is JSON lines, one message on each. A client reads one JSON value from it, and fails. To send more than the reply, answer with text/event-stream.",
                            Exhibits.carried(message.frame()))
                    .showing(Symptom.SHAPE, "JSON lines")
                    .breaking("http.request-content-type"));
            return;
        }
        if (!type.equals(HttpResponse.JSON) && !type.equals(HttpResponse.EVENT_STREAM)) {
            cause = (type.isEmpty()
                            ? "The reply has no Content-Type"
                            : "The reply's Content-Type is " + Excerpts.cut(type, 60))
                    + ", so clients refuse it. It must be application/json or text/event-stream.";
        } else if (message.frame().has(Flaw.MISLABELLED)) {
            cause = type.equals(HttpResponse.JSON)
                    ? "The body is an event stream and is labelled application/json, so clients cannot parse it. Label it text/event-stream."
                    : "The body is plain JSON and is labelled text/event-stream, so clients find no event in it. Label it application/json.";
        } else {
            return;
        }
        context.report(Finding.fail(cause, Exhibits.carried(message.frame())).breaking("http.request-content-type"));
    }

    private static void judgeStatus(Message reply, RuleContext context) {
        HttpResponse response = reply.frame().carrier().orElseThrow();
        JsonNode request = response.request().json();
        int code = reply.error().path("code").asInt();
        // In answer to tools/call, -32601 is how some servers say that they lack the tool.
        boolean lacksMethod = code == ErrorCode.METHOD_NOT_FOUND
                && !request.path("method").asText().equals("tools/call");
        boolean isValid = request.path("method").isTextual()
                && Id.from(request.path("id")).isValid()
                && request.path("params").isObject();
        int due = lacksMethod ? 404 : 400;
        String requirement = STATUS_400.getOrDefault(code, "http.unknown-method-404");
        context.tally().judged(requirement);
        if (isValid && (lacksMethod || STATUS_400.containsKey(code)) && response.status() != due) {
            context.report(Finding.fail(
                            "Error " + code + " came with status " + response.status() + ". It must come with " + due
                                    + ", so that clients and gateways can tell it from the status.",
                            Exhibits.carried(reply.frame()))
                    .at("error " + code)
                    .breaking(requirement));
        }
    }

    /** Tells a request that the server has left waiting from one that the client was too quick to close. */
    private static final class Neglect {
        private static final Duration NOTICEABLE = Duration.ofMillis(900);

        private long newestServed = Long.MIN_VALUE;

        void note(HttpExchange http) {
            if (!http.replies().isEmpty()) {
                newestServed = Math.max(newestServed, http.nanos());
            }
        }

        /** Whether it got no response while the server answered requests that were sent well after it. */
        boolean befell(HttpExchange http) {
            return http.status() == 0
                    && !http.wasEndedByServer()
                    && http.duration().compareTo(NOTICEABLE) > 0
                    && newestServed > http.nanos() + NOTICEABLE.toNanos() / 10;
        }
    }

    private static final class Acceptance implements Observer {
        private static final Duration SURELY_LOST = Duration.ofSeconds(4);

        private final RuleContext context;
        private final Set<Exchange.Kind> kinds;
        private final String what;
        private final Neglect neglect = new Neglect();

        Acceptance(RuleContext context, Set<Exchange.Kind> kinds, String what) {
            this.context = context;
            this.kinds = kinds;
            this.what = what;
        }

        @Override
        public void finished(HttpExchange http) {
            neglect.note(http);
            Exchange sent = http.asker()
                    .filter(asker -> http.is(Purpose.MESSAGE) && kinds.contains(asker.kind()))
                    .orElse(null);
            if (sent == null) {
                return;
            }
            if (neglect.befell(http)) {
                context.report(Finding.of(
                                sent.method().equals("notifications/initialized")
                                                && http.duration().compareTo(SURELY_LOST) > 0
                                        ? Verdict.FAIL
                                        : Verdict.WARN,
                                "The POST of a " + what + " had no response after " + Durations.format(http.duration())
                                        + ", while later requests were served. Clients wait for it: answer 202 at once.",
                                Exhibits.of(http))
                        .showing(Symptom.STREAM_HELD));
            } else if (http.status() != 0) {
                context.judged();
                // A reply in the body is another rule's to report.
                if (!sent.isAnswered()) {
                    HttpFaults.notAccepted(http, "A " + what).ifPresent(context::report);
                }
            }
        }
    }

    private static final class GetStream implements Observer {
        /** Answers that are about this GET's credentials, rate or rival, and not about whether the server offers a stream. */
        private static final Set<Integer> BESIDE_THE_POINT = Set.of(401, 409, 429);

        private final RuleContext context;
        private final Neglect neglect = new Neglect();
        private @Nullable Finding fault;
        private boolean sessionEnded;

        GetStream(RuleContext context) {
            this.context = context;
        }

        @Override
        public void finished(HttpExchange http) {
            neglect.note(http);
            // Once a session is over, its GET rightly gets 404.
            sessionEnded |= (http.is(Purpose.END_SESSION) && http.request().isOnTrial())
                    || http.asker()
                            .filter(asker -> asker.kind() == Exchange.Kind.REQUEST)
                            .flatMap(Exchange::refusal)
                            .filter(HttpResponse::endsSession)
                            .isPresent();
            if (!http.is(Purpose.LISTEN) || http.request().isOnTrial() || BESIDE_THE_POINT.contains(http.status())) {
                return;
            }
            if (neglect.befell(http)) {
                fault = HttpFaults.heldGet(http);
            } else if (http.isEventStream() || http.status() == 405) {
                context.judged();
            } else if (http.status() != 0 && fault == null) {
                String effect = http.isSuccess()
                        ? ", so clients take it for a stream that broke, and reconnect without end"
                        : http.status() == 404 ? ", which Cursor takes for a broken connection" : "";
                fault = Finding.of(
                        http.response().orElseThrow().suggestsGateway() ? Verdict.WARN : Verdict.FAIL,
                        "A GET for an event stream got status " + http.status() + " and no stream" + effect
                                + ". Open one, or answer 405.",
                        Exhibits.of(http));
            }
        }

        @Override
        public void closed() {
            if (fault != null && !sessionEnded) {
                context.report(fault);
            }
        }
    }

    private static final class EndpointEvent implements Observer {
        private final RuleContext context;
        private boolean named;
        private boolean unnamed;

        EndpointEvent(RuleContext context) {
            this.context = context;
        }

        @Override
        public void dispatched(HttpExchange http, SseEvent.Fields event) {
            named |= event.name().equals("endpoint");
            unnamed |= event.hasData() && !named;
        }

        @Override
        public void finished(HttpExchange http) {
            if (!http.is(Purpose.LEGACY_STREAM) || !(named || unnamed) || !http.isSuccess()) {
                return;
            }
            context.judged();
            if (!named) {
                context.report(Finding.fail(
                        "The address to POST to came in an event that is not named endpoint, so clients wait for it for ever. Put the line \"event: endpoint\" before it.",
                        Exhibits.of(http)));
            } else if (!http.isEventStream()) {
                context.report(Finding.fail(
                        "The stream is not labelled text/event-stream, so clients refuse it.", Exhibits.of(http)));
            }
        }
    }
}
