package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the client must do, which only a recording can show. These are warnings, since a failure is the server's. */
public final class ClientRules {
    private static final String BLAME = "This is the client's fault, not the server's. ";
    private static final int REMEMBERED_IDS = 10_000;

    public static final Rule FRESH_IDS = rule("id.client-reused", "The client gives each request an id of its own")
            .detail("From 2026-07-28 on, an id may be used again once its request has been answered.")
            .whenUnseen("The client sent no request.")
            .observes(FreshIds::new);

    public static final List<Rule> ALL = List.of(
            FRESH_IDS,
            rule("id.client-invalid", "The client's request ids are strings or integers, never null")
                    .detail("JSON-RPC allows null and fractions, and MCP does not.")
                    .whenUnseen("The client sent no request.")
                    .observes(context -> onSent(exchange -> judgeId(exchange, context))),
            rule("id.client-echo", "The client answers the server's requests with their ids")
                    .detail("A server that waits for such an answer cannot finish the client's own call.")
                    .whenUnseen("The client answered no request of the server.")
                    .observes(EchoedIds::new),
            rule("message.client-valid", "The client sends JSON-RPC messages, framed as the transport asks")
                    .detail("Names a Content-Length header, a missing newline, and a line that is no message.")
                    .whenUnseen("The client sent nothing.")
                    .observes(context -> onSent(exchange -> judgeMessage(exchange, context))));

    private ClientRules() {}

    private static Observer onSent(Consumer<Exchange> judge) {
        return new Observer() {
            @Override
            public void sent(Exchange exchange) {
                judge.accept(exchange);
            }
        };
    }

    private static void blame(RuleContext context, String cause, List<Evidence> evidence) {
        context.report(Finding.warn(BLAME + cause, evidence));
    }

    private static boolean hasInvalidId(Exchange exchange) {
        return !exchange.method().isEmpty()
                && !exchange.id().isValid()
                && !exchange.id().equals(Id.ABSENT);
    }

    private static void judgeId(Exchange exchange, RuleContext context) {
        if (exchange.kind() == Exchange.Kind.REQUEST) {
            context.judged();
        } else if (hasInvalidId(exchange)) {
            blame(
                    context,
                    "The id of its request is " + exchange.id().describe()
                            + ". A request needs a string or an integer, and a notification has no id at all.",
                    List.of(Exhibits.sent(exchange.sent())));
        }
    }

    private static void judgeMessage(Exchange exchange, RuleContext context) {
        context.judged();
        flawOf(exchange, context.negotiated())
                .ifPresent(cause -> blame(context, cause, List.of(Exhibits.sent(exchange.sent()))));
    }

    private static Optional<String> flawOf(Exchange exchange, Negotiated negotiated) {
        Frame frame = exchange.sent();
        if (frame.has(Flaw.CONTENT_LENGTH)) {
            return Optional.of(
                    "It sends Content-Length headers, as in the Language Server Protocol. An MCP server waits for JSON and a newline.");
        }
        if (frame.has(Flaw.BYTE_ORDER_MARK) || frame.has(Flaw.INVALID_UTF8)) {
            return Optional.of("Its message is not plain UTF-8, or starts with a byte-order mark.");
        }
        if (frame.has(Flaw.UNTERMINATED) && frame.isJson()) {
            return Optional.of("No newline follows its message, so a server never sees where it ends.");
        }
        boolean legalBatch = frame.json().isArray() && negotiated.revision().equals(Optional.of(Revision.V2025_03_26));
        boolean invalid = exchange.kind() == Exchange.Kind.INVALID
                && !legalBatch
                && !hasInvalidId(exchange)
                && !frame.has(Flaw.UNTERMINATED);
        return invalid
                ? Optional.of("What it sent is not one valid JSON-RPC message, so no answer is due.")
                : Optional.empty();
    }

    private static final class FreshIds implements Observer {
        private final RuleContext context;
        private final Set<Id> used = new LinkedHashSet<>();

        FreshIds(RuleContext context) {
            this.context = context;
        }

        @Override
        public void sent(Exchange request) {
            if (request.kind() != Exchange.Kind.REQUEST) {
                return;
            }
            context.judged();
            boolean inSession = context.negotiated()
                    .revision()
                    .filter(revision -> revision.era() == Era.HANDSHAKE)
                    .isPresent();
            // A session starts with initialize, whatever was tried before it.
            if (request.method().equals("initialize")) {
                used.clear();
            }
            boolean usedBefore = !used.add(request.id());
            if (request.sharesItsId() || (usedBefore && inSession)) {
                blame(
                        context,
                        "It used " + request.id().describe() + " as an id again"
                                + (request.sharesItsId()
                                        ? " while that request was open, so the replies cannot be told apart."
                                        : " in one session.")
                                + " Count ids up, and never reset the counter.",
                        List.of(Exhibits.sent(request.sent())));
            }
            if (used.size() > REMEMBERED_IDS) {
                used.remove(used.iterator().next());
            }
        }
    }

    private static final class EchoedIds implements Observer {
        private final RuleContext context;
        private @Nullable Message unanswered;

        EchoedIds(RuleContext context) {
            this.context = context;
        }

        @Override
        public void received(Frame frame) {
            for (Message message : frame.messages()) {
                unanswered = message.isRequest() ? message : unanswered;
            }
        }

        @Override
        public void sent(Exchange answer) {
            Message request = unanswered;
            if (answer.kind() == Exchange.Kind.RESPONSE) {
                context.judged();
                unanswered = request != null && request.id().equals(answer.id()) ? null : request;
            } else if (answer.kind() == Exchange.Kind.STRAY_RESPONSE && !isRefusal(answer)) {
                Evidence sent = Exhibits.sent(answer.sent());
                blame(
                        context,
                        "The id of its answer is " + answer.id().describe()
                                + ", and no open request of the server has that id. Copy the request's id, with its type, and answer once.",
                        request == null ? List.of(sent) : List.of(Exhibits.received(request.frame()), sent));
            }
        }

        /** An error without an id is how a client refuses a line that it cannot read. */
        private boolean isRefusal(Exchange answer) {
            return unanswered == null
                    && answer.id().isNullOrAbsent()
                    && answer.sent().json().has("error");
        }
    }
}
