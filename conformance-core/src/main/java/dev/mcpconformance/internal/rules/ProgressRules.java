package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Progress belongs to a request that is running. */
final class ProgressRules {
    private static final int MOST_TOKENS = 10_000;

    static final List<Rule> ALL = List.of(
            onProgress("progress.known-token", "Progress carries the token of its request, verbatim")
                    .observes(KnownToken::new),
            onProgress("progress.increasing", "Progress only goes up").observes(Increasing::new),
            onProgress("progress.stop", "Progress stops with the reply").observes(Stops::new));

    private ProgressRules() {}

    private static Rule.Builder onProgress(String id, String title) {
        return rule(id, title).enforces(id).fedBy("progress.").whenNoToolShowsIt("The server reported no progress.");
    }

    private static List<Id> tokensGiven(Exchange exchange) {
        JsonNode sent = exchange.sent().json();
        if (!sent.isArray() && !exchange.params().has("_meta")) {
            return List.of();
        }
        return (sent.isArray() ? Json.elements(sent) : Stream.of(sent))
                .map(message -> Id.from(message.path("params").path("_meta").path("progressToken")))
                .filter(Id::isValid)
                .toList();
    }

    /** A token that is neither a string nor a whole number is left to the rule for shapes. */
    private static void eachProgress(Frame frame, BiConsumer<Message, Id> judge) {
        for (Message message : frame.messages()) {
            JsonNode token = message.params().path("progressToken");
            if (message.isIntact()
                    && message.method().equals("notifications/progress")
                    && (token.isTextual() || Json.isWhole(token))) {
                judge.accept(message, Id.from(token));
            }
        }
    }

    /** Remembers tokens after their requests have ended, since a task goes on reporting. */
    private record KnownToken(RuleContext context, Set<Id> given) implements Observer {
        KnownToken(RuleContext context) {
            this(context, new LinkedHashSet<>());
        }

        @Override
        public void sent(Exchange exchange) {
            tokensGiven(exchange).forEach(token -> {
                given.remove(token);
                given.add(token);
                if (given.size() > MOST_TOKENS) {
                    given.remove(given.iterator().next());
                }
            });
        }

        @Override
        public void received(Frame frame) {
            eachProgress(frame, (progress, token) -> {
                context.judged();
                if (!given.contains(token)) {
                    context.fail(
                            progress,
                            "The progressToken is " + token.describe()
                                    + ", which no request gave. Copy it from the request's _meta as a JSON value, and send no progress without one.");
                }
            });
        }
    }

    /** Follows each token to the latest request that gave it. */
    private abstract static class Tracker implements Observer {
        private final Map<Id, Exchange> requests = new HashMap<>();

        abstract void progressed(Exchange request, Message progress);

        abstract void ended(Exchange request);

        @Override
        public final void sent(Exchange exchange) {
            if (exchange.kind() == Exchange.Kind.REQUEST) {
                tokensGiven(exchange).forEach(token -> requests.put(token, exchange));
            }
        }

        @Override
        public final void received(Frame frame) {
            eachProgress(
                    frame,
                    (progress, token) -> Optional.ofNullable(requests.get(token))
                            .ifPresent(request -> progressed(request, progress)));
        }

        @Override
        public final void settled(Exchange exchange) {
            tokensGiven(exchange).forEach(token -> requests.remove(token, exchange));
            ended(exchange);
        }
    }

    private static final class Increasing extends Tracker {
        private final RuleContext context;
        private final Map<Exchange, Message> latest = new HashMap<>();

        Increasing(RuleContext context) {
            this.context = context;
        }

        @Override
        void progressed(Exchange request, Message progress) {
            context.judged();
            Message before = latest.put(request, progress);
            if (before == null || !Order.isCertain(before.frame(), progress.frame())) {
                return;
            }
            JsonNode from = before.params().path("progress");
            JsonNode to = progress.params().path("progress");
            if (from.isNumber() && to.isNumber() && to.decimalValue().compareTo(from.decimalValue()) <= 0) {
                context.report(Finding.fail(
                        "progress went from " + Excerpts.of(from) + " to " + Excerpts.of(to)
                                + ". Each value must be greater than the last.",
                        List.of(
                                Exhibits.sent(request.sent()),
                                Exhibits.received(before.frame()),
                                Exhibits.received(progress.frame()))));
            }
        }

        @Override
        void ended(Exchange request) {
            latest.remove(request);
        }
    }

    private static final class Stops extends Tracker {
        private final RuleContext context;
        private final Map<Exchange, Frame> late = new HashMap<>();

        Stops(RuleContext context) {
            this.context = context;
        }

        @Override
        void progressed(Exchange request, Message progress) {
            context.judged();
            if (request.reply()
                    .filter(reply -> Order.isCertain(reply.frame(), progress.frame()))
                    .isPresent()) {
                late.putIfAbsent(request, progress.frame());
            }
        }

        /** Only now is it known that the reply was the request's own. A task goes on after its reply. */
        @Override
        void ended(Exchange request) {
            Optional.ofNullable(late.remove(request))
                    .ifPresent(progress -> context.answers()
                            .settled()
                            .filter(answer -> answer.alone()
                                    && !request.isCancelled()
                                    && !answer.result().has("task")
                                    && answer.resultType().equals("complete"))
                            .ifPresent(answer -> context.report(Finding.fail(
                                    "This progress came after the reply, when the client has forgotten its token. Send the last progress first.",
                                    Exhibits.join(answer.exhibits(), List.of(Exhibits.received(progress)))))));
        }
    }
}
