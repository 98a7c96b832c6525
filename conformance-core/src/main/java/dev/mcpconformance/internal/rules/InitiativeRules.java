package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the server sends of its own accord. */
final class InitiativeRules {
    private static final String NO_REQUEST = "The server sent no request.";
    private static final int MOST_IDS = 10_000;

    private static final Map<String, String> CLIENT_CAPABILITIES =
            Map.of("roots/list", "roots", "sampling/createMessage", "sampling", "elicitation/create", "elicitation");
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
                    .onMessages(message -> true, (message, bench) -> {
                        if (message.isRequest()
                                && bench.terms().serverCapabilities().isPresent()) {
                            bench.fail(
                                    message,
                                    "This revision has no requests from the server. Ask for input in a result whose resultType is \"input_required\".");
                        }
                    }),
            rule("message.rpc-prefix", "No method of the server starts with rpc.")
                    .enforces("message.rpc-prefix")
                    .onMessages(message -> !message.isReply(), (message, bench) -> {
                        if (message.method().startsWith("rpc.")) {
                            bench.fail(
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
                            (request, bench) -> {
                                JsonNode token = request.params().path("_meta").path("progressToken");
                                if (!token.isTextual() && !Json.isWhole(token)) {
                                    bench.fail(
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
                    .onMessages(message -> true, (message, bench) -> {
                        Revision first = INTRODUCED.get(message.method());
                        if (first != null
                                && bench.terms()
                                        .revision()
                                        .filter(agreed -> agreed.isBefore(first))
                                        .isPresent()) {
                            bench.report(broken(
                                    message,
                                    bench,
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
                    .whenUnseen("No result asked for input.")
                    .onAnswers(answer -> answer.resultType().equals("input_required"), (answer, bench) -> {
                        for (JsonNode asked : answer.result().path("inputRequests")) {
                            String needed =
                                    CLIENT_CAPABILITIES.get(asked.path("method").asText());
                            if (needed != null && !answer.clientCapabilities().has(needed)) {
                                bench.report(
                                        answer.fail(
                                                "The result asks for " + needed
                                                        + ", which this request did not declare. Do without it, or answer with error -32021."));
                            }
                        }
                    }),
            rule("cancel.by-server", "The server cancels only its own requests, or a subscription")
                    .enforces("cancel.own-requests-only", "cancel.listen-only")
                    .whenUnseen("The server cancelled nothing.")
                    .observes(OwnCancellations::new));

    private InitiativeRules() {}

    private static void judgeCapabilities(Message message, Bench bench) {
        String needed = CLIENT_CAPABILITIES.get(message.method());
        String flag = SERVER_FLAGS.get(message.method());
        Terms terms = bench.terms();
        if (needed != null
                && terms.clientCapabilities()
                        .filter(declared -> !declared.has(needed))
                        .isPresent()) {
            bench.report(broken(
                    message,
                    bench,
                    "The server sent " + message.method() + " to a client that did not declare " + needed
                            + ". Look at the client's capabilities first."));
        } else if (flag != null
                && terms.serverCapabilities()
                        .filter(declared -> !declared.at(flag).asBoolean())
                        .isPresent()) {
            bench.report(broken(
                    message,
                    bench,
                    "The server sent " + message.method() + " without declaring capabilities" + flag.replace('/', '.')
                            + ". Declare it as true."));
        }
    }

    /** Keeping to what was negotiated became a MUST in 2025-06-18. */
    private static Finding broken(Message message, Bench bench, String cause) {
        boolean must = bench.terms()
                .revision()
                .filter(agreed -> !agreed.isBefore(Revision.V2025_06_18))
                .isPresent();
        return Finding.of(
                        must ? Verdict.FAIL : Verdict.WARN, cause, bench.terms().exhibits(message))
                .telling("unagreed/" + message.method());
    }

    private static Stream<Message> requestsIn(Frame frame) {
        return frame.messages().stream().filter(message -> message.isIntact() && message.isRequest());
    }

    private record FreshIds(Bench bench, Set<Id> used) implements Observer {
        FreshIds(Bench bench) {
            this(bench, new HashSet<>());
        }

        @Override
        public void received(Frame frame) {
            requestsIn(frame).forEach(request -> {
                bench.judged();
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
            bench.report(Finding.fail(cause, List.of(Exhibits.received(request.frame())))
                    .breaking(requirement));
        }
    }

    private static final class NoEarlyRequests implements Observer {
        private final Bench bench;
        private long initializedNanos = Long.MAX_VALUE;

        NoEarlyRequests(Bench bench) {
            this.bench = bench;
        }

        @Override
        public void sent(Exchange exchange) {
            if (exchange.method().equals("notifications/initialized")) {
                bench.judged();
                initializedNanos = Math.min(initializedNanos, exchange.sent().nanos());
            }
        }

        @Override
        public void received(Frame frame) {
            if (frame.nanos() < initializedNanos
                    && bench.terms().clientCapabilities().isPresent()) {
                requestsIn(frame)
                        .filter(request -> !request.method().equals("ping"))
                        .forEach(request -> bench.report(Finding.warn(
                                "The server sent " + request.method()
                                        + " before notifications/initialized, when a client may not be ready for it. Wait for that notification.",
                                List.of(Exhibits.received(frame)))));
            }
        }
    }

    /** Whether the request is still open cannot be judged, since its answer may be under way. */
    private record OwnCancellations(Bench bench, Set<Id> cancellable) implements Observer {
        OwnCancellations(Bench bench) {
            this(bench, new HashSet<>());
        }

        @Override
        public void sent(Exchange exchange) {
            if (exchange.method().equals("subscriptions/listen")) {
                remember(exchange.id());
            }
        }

        @Override
        public void received(Frame frame) {
            requestsIn(frame).forEach(request -> remember(request.id()));
            for (Message message : frame.messages()) {
                Id id = Id.from(message.params().path("requestId"));
                if (message.isIntact() && message.method().equals("notifications/cancelled") && id.isValid()) {
                    bench.judged();
                    if (cancellable.size() < MOST_IDS && !cancellable.contains(id)) {
                        bench.fail(
                                message,
                                "The server cancelled " + id.describe() + ", which is not the id of "
                                        + (bench.terms().isStateless()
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
