package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the server sends of its own accord. */
final class InitiativeRules {
    private static final String NO_REQUEST = "The server sent no request.";
    private static final int MOST_IDS = 10_000;

    private static final Map<String, String> SERVER_FLAGS = Map.of(
            "notifications/tools/list_changed", "/tools/listChanged",
            "notifications/prompts/list_changed", "/prompts/listChanged",
            "notifications/resources/list_changed", "/resources/listChanged",
            "notifications/resources/updated", "/resources/subscribe");
    private static final Map<String, Revision> INTRODUCED = Map.of(
            "elicitation/create", Revision.V2025_06_18,
            "notifications/elicitation/complete", Revision.V2025_11_25,
            "notifications/tasks/status", Revision.V2025_11_25,
            "notifications/subscriptions/acknowledged", Revision.V2026_07_28);

    static final List<Rule> ALL = List.of(
            rule("message.no-server-requests", "The server sends no request of its own")
                    .enforces("message.no-server-requests", "mrtr.only-route")
                    .onMessages(message -> true, (message, context) -> {
                        if (message.isRequest()
                                && context.negotiated().serverCapabilities().isPresent()) {
                            context.fail(
                                    message,
                                    "This revision has no requests from the server. Ask for input in a result whose resultType is \"input_required\".");
                        }
                    }),
            rule("message.rpc-prefix", "No method of the server starts with rpc.")
                    .enforces("message.rpc-prefix")
                    .onMessages(message -> !message.isReply(), (message, context) -> {
                        if (message.method().startsWith("rpc.")) {
                            context.fail(
                                    message,
                                    "JSON-RPC reserves the methods that start with \"rpc.\". Choose another name.");
                        }
                    }),
            rule("id.server-request", "The server's requests each have a fresh string or integer id")
                    .enforces("id.server-request-type", "id.server-request-unique")
                    .whenUnseen(NO_REQUEST)
                    .observes(FreshIds::new),
            rule("progress.own-tokens", "The server's progress tokens are strings or integers")
                    .enforces("progress.own-tokens")
                    .whenUnseen("The server asked for no progress.")
                    .onMessages(
                            message -> message.isRequest()
                                    && message.params().path("_meta").has("progressToken"),
                            (request, context) -> {
                                JsonNode token = request.params().path("_meta").path("progressToken");
                                if (!token.isTextual() && !Json.isWhole(token)) {
                                    context.fail(
                                            request,
                                            "The progressToken is " + Json.describe(token)
                                                    + ". It must be a string or an integer.");
                                }
                            }),
            rule("lifecycle.no-early-requests", "Until the handshake ends, the server asks for nothing but ping")
                    .enforces("lifecycle.no-early-requests")
                    .fedBy("lifecycle.")
                    .observes(NoEarlyRequests::new),
            rule("version.respect", "The server uses no method of a later revision")
                    .detail("Content of a later revision is reported by content.kinds.")
                    .enforces("version.respect", "version.respect-should")
                    .onMessages(message -> true, (message, context) -> {
                        Revision first = INTRODUCED.get(message.method());
                        if (first != null
                                && context.negotiated()
                                        .revision()
                                        .filter(agreed -> agreed.isBefore(first))
                                        .isPresent()) {
                            context.report(broken(
                                    message,
                                    context,
                                    message.method() + " came with " + first
                                            + ", and an older revision was agreed. Keep to that one."));
                        }
                    }),
            rule("capability.negotiated-only", "The server uses only capabilities that were declared")
                    .enforces(
                            "capability.negotiated-only", "capability.negotiated-only-should", "roots.check-capability")
                    .in(revision -> revision.era() == Era.HANDSHAKE)
                    .onMessages(message -> true, InitiativeRules::judgeCapabilities),
            rule("capability.declared-only", "A result asks only for input that the client declared it can give")
                    .enforces("capability.declared-only", "mrtr.declared-capabilities")
                    .fedBy("capability.")
                    .whenNoToolShowsIt(RoundRules.NO_ROUND)
                    .onInputRequests(request -> request.key().isPresent(), (request, context) -> {
                        if (request.isUndeclared()) {
                            context.report(
                                    context.about(
                                            request,
                                            Verdict.FAIL,
                                            "The result asks for "
                                                    + request.kind()
                                                            .orElseThrow()
                                                            .capability()
                                                    + ", which this request did not declare. Do without it, or answer with error -32021."));
                        }
                    }),
            rule("cancel.by-server", "The server cancels only its own requests, or a subscription")
                    .enforces("cancel.own-requests-only", "cancel.listen-only")
                    .whenUnseen("The server cancelled nothing.")
                    .observes(OwnCancellations::new));

    private InitiativeRules() {}

    private static void judgeCapabilities(Message message, RuleContext context) {
        String needed =
                ClientMethod.of(message.method()).map(ClientMethod::capability).orElse(null);
        String flag = SERVER_FLAGS.get(message.method());
        Negotiated negotiated = context.negotiated();
        if (needed != null
                && negotiated
                        .clientCapabilities()
                        .filter(declared -> !declared.has(needed))
                        .isPresent()) {
            context.report(broken(
                    message,
                    context,
                    "The server sent " + message.method() + " to a client that did not declare " + needed
                            + ". Look at the client's capabilities first."));
        } else if (flag != null
                && negotiated
                        .serverCapabilities()
                        .filter(declared -> !declared.at(flag).asBoolean())
                        .isPresent()) {
            context.report(broken(
                    message,
                    context,
                    "The server sent " + message.method() + " without declaring capabilities" + flag.replace('/', '.')
                            + ". Declare it as true."));
        }
    }

    /** Keeping to what was negotiated became a MUST in 2025-06-18. */
    private static Finding broken(Message message, RuleContext context, String cause) {
        boolean must = context.negotiated()
                .revision()
                .filter(agreed -> !agreed.isBefore(Revision.V2025_06_18))
                .isPresent();
        return Finding.of(
                        must ? Verdict.FAIL : Verdict.WARN,
                        cause,
                        context.negotiated().exhibits(message))
                .showing(Symptom.NOT_NEGOTIATED, message.method())
                .at(Places.of(message.method()));
    }

    private static List<Message> requestsIn(Frame frame) {
        List<Message> requests = new ArrayList<>();
        for (Message message : frame.messages()) {
            if (message.isIntact() && message.isRequest()) {
                requests.add(message);
            }
        }
        return requests;
    }

    private record FreshIds(RuleContext context, Set<Id> used) implements Observer {
        FreshIds(RuleContext context) {
            this(context, new HashSet<>());
        }

        @Override
        public void received(Frame frame) {
            requestsIn(frame).forEach(request -> {
                context.judged();
                if (!request.id().isValid() && !Json.isWhole(request.id().json())) {
                    report(
                            request,
                            "id.server-request-type",
                            "The id of this request is " + request.id().describe()
                                    + ". It must be a string or an integer.");
                } else if (used.size() < MOST_IDS && !used.add(request.id())) {
                    report(
                            request,
                            "id.server-request-unique",
                            "The server has used this id before in the session. Count its requests.");
                }
            });
        }

        private void report(Message request, String requirement, String cause) {
            context.report(Finding.fail(cause, List.of(Exhibits.received(request.frame())))
                    .breaking(requirement));
        }
    }

    private static final class NoEarlyRequests implements Observer {
        private final RuleContext context;
        private long initializedNanos = Long.MAX_VALUE;

        NoEarlyRequests(RuleContext context) {
            this.context = context;
        }

        @Override
        public void sent(Exchange exchange) {
            if (exchange.method().equals("notifications/initialized")) {
                context.judged();
                initializedNanos = Math.min(initializedNanos, exchange.sent().nanos());
            }
        }

        @Override
        public void received(Frame frame) {
            if (frame.nanos() < initializedNanos
                    && context.negotiated().clientCapabilities().isPresent()) {
                requestsIn(frame).stream()
                        .filter(request -> !request.method().equals("ping"))
                        .forEach(request -> context.report(Finding.warn(
                                "The server sent " + request.method()
                                        + " before notifications/initialized, when a client may not be ready for it. Wait for that notification.",
                                List.of(Exhibits.received(frame)))));
            }
        }
    }

    /** Whether the request is still open cannot be judged, since its answer may be under way. */
    private record OwnCancellations(RuleContext context, Set<Id> cancellable) implements Observer {
        OwnCancellations(RuleContext context) {
            this(context, new HashSet<>());
        }

        @Override
        public void sent(Exchange exchange) {
            if (exchange.isListen()) {
                remember(exchange.id());
            }
        }

        @Override
        public void received(Frame frame) {
            requestsIn(frame).forEach(request -> remember(request.id()));
            for (Message message : frame.messages()) {
                Id id = Id.from(message.params().path("requestId"));
                if (message.isIntact() && message.method().equals("notifications/cancelled") && id.isValid()) {
                    context.judged();
                    if (cancellable.size() < MOST_IDS && !cancellable.contains(id)) {
                        context.fail(
                                message,
                                "The server cancelled " + id.describe() + ", which is not the id of "
                                        + (context.negotiated().isStateless()
                                                ? "a subscriptions/listen request"
                                                : "a request of its own")
                                        + ". To give up on a client's request, answer it with an error.");
                    }
                }
            }
        }

        private void remember(Id id) {
            if (cancellable.size() < MOST_IDS) {
                cancellable.add(id);
            }
        }
    }
}
