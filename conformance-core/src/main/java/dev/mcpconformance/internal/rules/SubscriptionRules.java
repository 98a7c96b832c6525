package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** In the stateless era, a client gets only the notifications that it asked for. */
final class SubscriptionRules {
    private static final String ACKNOWLEDGED = "notifications/subscriptions/acknowledged";
    private static final Map<String, String> FILTERS = Map.of(
            "notifications/tools/list_changed", "toolsListChanged",
            "notifications/prompts/list_changed", "promptsListChanged",
            "notifications/resources/list_changed", "resourcesListChanged",
            "notifications/resources/updated", "resourceSubscriptions");

    static final List<Rule> ALL = List.of(
            rule(
                            "subscription.stream",
                            "A subscription's notifications carry its id, follow its acknowledgment and keep to its filter")
                    .enforces(
                            "subscription.id-tag",
                            "subscription.ack-first",
                            "subscription.filter",
                            "subscription.result-shape",
                            "subscription.graceful-result")
                    .fedBy("subscription.")
                    .whenUnseen("No subscription was opened.")
                    .observes(Subscriptions::new),
            rule("logging.opt-in", "Log messages go only to a running request that set a level")
                    .enforces("logging.opt-in", "logging.request-scoped")
                    .observes(OptIn::new));

    private SubscriptionRules() {}

    private static Id tagOf(JsonNode paramsOrResult) {
        return Id.from(paramsOrResult.path("_meta").path(MetaKey.SUBSCRIPTION_ID));
    }

    private static final class Subscriptions implements Observer {
        private static final int MOST_OPEN = 10_000;

        private final RuleContext context;
        private final Map<Id, Exchange> listens = new HashMap<>();
        private final Set<Id> acknowledged = new HashSet<>();
        private final Set<Id> endedByServer = new HashSet<>();

        Subscriptions(RuleContext context) {
            this.context = context;
        }

        @Override
        public void sent(Exchange exchange) {
            if (exchange.isListen() && listens.size() < MOST_OPEN) {
                listens.put(exchange.id(), exchange);
                acknowledged.remove(exchange.id());
            }
        }

        @Override
        public void received(Frame frame) {
            for (Message message : frame.messages()) {
                if (message.isIntact()
                        && message.isNotification()
                        && message.params().isObject() == message.json().has("params")
                        && listens.size() < MOST_OPEN
                        && context.negotiated().serverCapabilities().isPresent()) {
                    judge(message, tagOf(message.params()));
                }
            }
        }

        private void judge(Message notification, Id tag) {
            String method = notification.method();
            Id cancelled = Id.from(notification.params().path("requestId"));
            if (method.equals("notifications/cancelled")
                    && listens.containsKey(cancelled)
                    && !listens.get(cancelled).isCancelled()) {
                endedByServer.add(cancelled);
            }
            if (!method.equals(ACKNOWLEDGED) && !FILTERS.containsKey(method)) {
                return;
            }
            List.of("subscription.id-tag", "subscription.ack-first", "subscription.filter")
                    .forEach(context.tally()::judged);
            Exchange listen = listens.get(tag);
            if (listens.isEmpty()) {
                fail(
                        notification,
                        "subscription.filter",
                        "No client has subscribed to " + method
                                + ". Send it only on a subscriptions/listen that asks for it.");
            } else if (listen == null) {
                fail(
                        notification,
                        "subscription.id-tag",
                        "The subscriptionId in _meta is " + tag.describe()
                                + ". It must be the id of the listen request, with its type.");
            } else if (method.equals(ACKNOWLEDGED)) {
                acknowledged.add(tag);
            } else if (!acknowledged.contains(tag)) {
                fail(
                        notification,
                        "subscription.ack-first",
                        "This notification came before the subscription's acknowledgment, which must be first.");
            } else if (!isAskedFor(listen.params().path("notifications").path(FILTERS.get(method)))) {
                fail(notification, "subscription.filter", "The subscription's filter did not ask for " + method + ".");
            }
        }

        private static boolean isAskedFor(JsonNode setting) {
            return setting.asBoolean() || !setting.isEmpty();
        }

        @Override
        public void settled(Exchange exchange) {
            if (!exchange.isListen()) {
                return;
            }
            Id tag = tagOf(exchange.result());
            if (tag.isValid()) {
                context.tally().judged("subscription.result-shape");
            }
            if (tag.isValid() && !tag.equals(exchange.id())) {
                context.report(Finding.fail(
                                "The subscriptionId of the closing result is " + tag.describe()
                                        + ". It must be the request's id.",
                                Exhibits.of(exchange))
                        .breaking("subscription.result-shape"));
            } else if ((endedByServer.remove(exchange.id()) || lostItsStream(exchange)) && !exchange.isAnswered()) {
                context.report(Finding.warn(
                                "The server ended the subscription without answering it, so the client takes the end for a failure. Send a result first.",
                                Exhibits.of(exchange))
                        .breaking("subscription.graceful-result"));
            }
        }

        /** A connection that broke is left out, since the network or a crash may have done that. */
        private boolean lostItsStream(Exchange listen) {
            return acknowledged.contains(listen.id())
                    && !listen.isCancelled()
                    && listen.isCutOff()
                    && listen.http().filter(HttpExchange::endedCleanly).isPresent();
        }

        private void fail(Message notification, String requirement, String cause) {
            context.report(Finding.fail(cause, context.negotiated().exhibits(notification))
                    .showing(requirement.equals("subscription.ack-first") ? Symptom.NOT_ACKNOWLEDGED : Symptom.OTHER)
                    .breaking(requirement));
        }
    }

    private record OptIn(RuleContext context, Set<Exchange> optedIn) implements Observer {
        OptIn(RuleContext context) {
            this(context, new HashSet<>());
        }

        @Override
        public void sent(Exchange exchange) {
            JsonNode meta = exchange.params().path("_meta");
            // A server of both eras may log for a request of the older one.
            if (meta.has(MetaKey.LOG_LEVEL)
                    || (exchange.kind() == Exchange.Kind.REQUEST && !meta.has(MetaKey.PROTOCOL_VERSION))) {
                optedIn.add(exchange);
            }
        }

        @Override
        public void settled(Exchange exchange) {
            context.judged();
            optedIn.remove(exchange);
        }

        @Override
        public void received(Frame frame) {
            for (Message log : frame.messages()) {
                if (!log.isIntact() || !log.method().equals("notifications/message")) {
                    continue;
                }
                if (tagOf(log.params()).isValid()) {
                    fail(
                            log,
                            "logging.request-scoped",
                            "A log message belongs to the request that set a level, never to a subscription.");
                } else if (optedIn.stream()
                        .allMatch(request -> request.reply()
                                .filter(reply -> Order.isCertain(reply.frame(), frame))
                                .isPresent())) {
                    fail(
                            log,
                            "logging.opt-in",
                            "No running request has " + MetaKey.LOG_LEVEL
                                    + " in its _meta. Without it send no log message, and log to stderr instead.");
                }
            }
        }

        private void fail(Message log, String requirement, String cause) {
            context.report(
                    Finding.fail(cause, context.negotiated().exhibits(log)).breaking(requirement));
        }
    }
}
