package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;
import static dev.mcpconformance.internal.spec.TransportKind.HTTP;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpRequest.Purpose;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;

/** Which stream a message takes. */
final class RoutingRules {
    private static final String NO_PROGRESS = "The server sent no progress.";

    static final List<Rule> ALL = List.of(
            rule("http.reply-on-own-post", "A reply comes on the POST that asked, and on no other stream")
                    .verifies("http.get-no-responses", "http.stream-has-response", "response.one-per-request")
                    .over(HTTP)
                    .observes(OwnPost::new),
            rule("http.no-broadcast", "No message is sent on two streams")
                    .verifies("http.no-broadcast")
                    .over(HTTP)
                    .in(revision -> revision.era() == Era.HANDSHAKE)
                    .whenNoToolShowsIt(NO_PROGRESS)
                    .observes(context -> new Broadcast(context, new Recent<>())),
            rule("http.stream-related", "Progress, and what a call asks, come on the stream of that call")
                    .detail(
                            "A warning before 2026-07-28. From then on it fails, and so does a change notification outside subscriptions/listen.")
                    .verifies("http.stream-related", "http.stream-related-should", "http.get-unrelated")
                    .over(HTTP)
                    .whenNoToolShowsIt(NO_PROGRESS)
                    .observes(context -> new Related(context, new Recent<>())));

    private RoutingRules() {}

    private static boolean isProgress(Message message) {
        return message.method().equals("notifications/progress");
    }

    private static JsonNode tokenOf(JsonNode request) {
        return request.path("params").path("_meta").path("progressToken");
    }

    private record OwnPost(RuleContext context) implements Observer {
        @Override
        public void received(Frame frame) {
            boolean onGet = frame.carrier()
                    .filter(response -> response.request().purpose() == Purpose.LISTEN)
                    .isPresent();
            if (onGet
                    && frame.messages().stream()
                            .anyMatch(message ->
                                    message.isReply() && message.json().has("jsonrpc"))) {
                context.report(Finding.fail(
                                "A reply came on the GET stream, which is only for what the server says unasked. Send it in the response to its own POST, and nowhere else.",
                                Exhibits.carried(frame))
                        .breaking("http.get-no-responses"));
            }
        }

        @Override
        public void settled(Exchange exchange) {
            if (exchange.kind() != Exchange.Kind.REQUEST || exchange.http().isEmpty()) {
                return;
            }
            for (Message reply : exchange.replies()) {
                context.judged();
                boolean onAnother = reply.frame()
                        .carrier()
                        .flatMap(response -> response.request().body())
                        .filter(posted -> !posted.equals(exchange.sent()))
                        .isPresent();
                if (onAnother && reply.id().equals(exchange.id())) {
                    context.report(Finding.fail(
                                    "This reply came in the response to another request's POST. Keep each response with its own request, not in state that requests share.",
                                    Exhibits.carried(reply.frame()))
                            .breaking("response.one-per-request"));
                }
            }
        }
    }

    /** Two log messages may be alike by chance, so only progress and the server's own requests are compared. */
    private record Broadcast(RuleContext context, Recent<JsonNode, HttpRequest> streams) implements Observer {
        @Override
        public void received(Frame frame) {
            HttpRequest stream = frame.carrier()
                    .map(HttpResponse::request)
                    .filter(request -> request.purpose() != Purpose.RESUME)
                    .orElse(null);
            if (stream == null
                    || frame.size() > Exchange.ORDINARY_SIZE
                    || frame.messages().stream().noneMatch(message -> message.isRequest() || isProgress(message))) {
                return;
            }
            context.judged();
            streams.put(frame.json(), stream)
                    .filter(earlier -> !earlier.equals(stream)
                            && (earlier.purpose() == Purpose.LISTEN || stream.purpose() == Purpose.LISTEN))
                    .ifPresent(earlier -> context.report(Finding.fail(
                                    "This message also came on the stream of " + Excerpts.of(earlier)
                                            + ", so the client gets it twice. Send each message on one stream.",
                                    Exhibits.carried(frame))
                            .showing(Symptom.WRONG_STREAM)));
        }
    }

    private record Related(RuleContext context, Recent<JsonNode, Boolean> tokens) implements Observer {
        @Override
        public void sent(Exchange exchange) {
            // A task reports its progress after the reply, and then only the GET stream is left.
            if (!tokenOf(exchange.sent().json()).isMissingNode()
                    && !exchange.params().has("task")) {
                tokens.put(tokenOf(exchange.sent().json()), true);
            }
        }

        @Override
        public void received(Frame frame) {
            frame.carrier()
                    .map(HttpResponse::request)
                    .filter(stream ->
                            stream.purpose() != Purpose.RESUME && !stream.json().isArray())
                    .ifPresent(stream -> frame.messages().forEach(message -> judge(message, stream)));
        }

        /** A task may ask on any stream, and roots belong to no one call. */
        @Override
        public void asked(InputRequest request) {
            Frame frame = request.message().frame();
            if (request.needsAChoice()
                    && request.call().filter(call -> !call.params().has("task")).isPresent()) {
                context.judged();
                if (frame.carrier()
                        .filter(response -> response.request().purpose() == Purpose.LISTEN)
                        .isPresent()) {
                    context.report(context.about(
                                    request,
                                    Verdict.WARN,
                                    "The call's " + request.method()
                                            + " came on the GET stream. A client need not open one, and its call then stalls. Send it on the stream of the call's own POST.")
                            .breaking("http.get-unrelated"));
                }
            }
        }

        private void judge(Message message, HttpRequest stream) {
            boolean stateless = context.negotiated()
                    .revision()
                    .filter(revision -> revision.era() == Era.STATELESS)
                    .isPresent();
            JsonNode token = message.params().path("progressToken");
            if (isProgress(message) && tokens.get(token).isPresent()) {
                context.judged();
                if (stream.purpose() == Purpose.LISTEN) {
                    context.report(Finding.warn(
                                    "Progress came on the GET stream, where it may arrive after the reply, or not at all. Send it on the stream of its own POST.",
                                    Exhibits.carried(message.frame()))
                            .showing(Symptom.WRONG_STREAM)
                            .breaking("http.get-unrelated"));
                } else if (!token.equals(tokenOf(stream.json()))) {
                    context.report(Finding.of(
                                    stateless ? Verdict.FAIL : Verdict.WARN,
                                    "Progress for one request came on the stream of another. Send it on the stream of its own POST.",
                                    Exhibits.carried(message.frame()))
                            .breaking("http.stream-related", "http.stream-related-should"));
                }
            } else if (stateless
                    && message.method().matches("notifications/.*/(list_changed|updated)")
                    && !stream.json().path("method").asText().equals("subscriptions/listen")) {
                context.report(Finding.fail(
                                "A change notification came on the stream of a request that it does not concern. Send it on the stream of subscriptions/listen.",
                                Exhibits.carried(message.frame()))
                        .breaking("http.stream-related"));
            }
        }
    }
}
