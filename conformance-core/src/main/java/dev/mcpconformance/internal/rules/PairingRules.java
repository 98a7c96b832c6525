package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import dev.mcpconformance.internal.diagnosis.Effects;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Ruling;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;

/** One reply for each request, and none for anything else. Where a check's input is the cause, that check reports it. */
final class PairingRules {
    static final List<Rule> ALL = List.of(
            rule("id.echo", "Every reply carries the id of its request")
                    .detail("Catches a changed id wherever it appears, unless the check of that kind of id reports it.")
                    .verifies("id.echo", "id.echo-error")
                    .fedBy("id.")
                    .onSettled(Exchange.Kind.REQUEST, PairingRules::changedId),
            rule("response.missing", "Every request gets a reply")
                    .detail(
                            "Tells apart a request that was ignored, a server that hangs, one that died, and a reply that was slow.")
                    .verifies("response.one-per-request")
                    .observes(MissingReplies::new),
            rule("response.duplicate", "No request gets a second reply")
                    .verifies("response.one-per-request")
                    .onSettled(Exchange.Kind.REQUEST, PairingRules::duplicate),
            rule("response.unsolicited", "No reply carries an id that was never sent")
                    .verifies("response.one-per-request")
                    .observes(Unsolicited::new),
            rule("notification.no-reply", "No notification draws a reply, however late")
                    .verifies("notification.no-reply")
                    .fedBy("notification.")
                    .whenUnseen("No notification was sent.")
                    .onSettled(Exchange.Kind.NOTIFICATION, Faults::answeredNotification),
            rule("lifecycle.keeps-running", "The server keeps running while its input is open")
                    .detail("Catches a server that ends between requests, where no missing reply shows it.")
                    .observes(KeepsRunning::new));

    private PairingRules() {}

    /** A server may refuse an id that its session has used before, and need not repeat it then. */
    private static Optional<Finding> changedId(Exchange request) {
        boolean refusesReuse = request.intent() == Intent.SHORTCUT
                && request.reply()
                        .filter(reply -> reply.hasErrorCode(ErrorCode.INVALID_REQUEST))
                        .isPresent();
        return refusesReuse ? Optional.empty() : Faults.changedId(request);
    }

    private static Optional<Finding> duplicate(Exchange request) {
        // Parse errors for the pieces of a request are reported as its loss.
        if (request.replies().size() < 2
                || request.replies().stream()
                                .filter(reply -> !reply.hasErrorCode(ErrorCode.PARSE_ERROR))
                                .count()
                        < 2
                || request.intent() == Intent.MAY_BE_REFUSED) {
            return Optional.empty();
        }
        return Optional.of(Finding.fail(
                        "One " + request.method()
                                + " request got more than one reply. Send a result or an error, once, and return.",
                        Exhibits.join(
                                Exhibits.of(request),
                                Effects.ofExtraReply(request.replies().get(1))))
                .showing(Symptom.SECOND_REPLY));
    }

    private record Unsolicited(RuleContext context) implements Observer {
        @Override
        public void settled(Exchange exchange) {
            context.judged();
            if (exchange.kind() == Exchange.Kind.INVALID) {
                Faults.inventedId(exchange).ifPresent(context::report);
            } else if (exchange.kind() == Exchange.Kind.RESPONSE && exchange.isAnswered()) {
                context.report(Finding.fail(
                        "The server replied to the client's answer to its own request. A message without a method gets no reply.",
                        Exhibits.of(exchange)));
            }
        }

        @Override
        public void stray(Message reply) {
            context.report(Finding.fail(
                            "This reply answers nothing: its id is "
                                    + reply.id().describe()
                                    + ", which was never sent. Reply only to requests, and send anything else as a notification.",
                            Exhibits.join(List.of(Exhibits.received(reply.frame())), Effects.ofExtraReply(reply)))
                    .showing(Symptom.STRAY_REPLY));
        }
    }

    private record KeepsRunning(RuleContext context) implements Observer {
        @Override
        public void sent(Exchange exchange) {
            context.judged();
        }

        @Override
        public void quit(Event.Ended ending, Exchange last) {
            Finding quit = Finding.warn(
                            "The server " + ending.how()
                                    + " while its input was still open. Keep reading until the end of input.",
                            Exhibits.join(Exhibits.of(last), Exhibits.stderr(ending.stderr())))
                    .showing(Symptom.EXIT, ending.how());
            context.report(last.isSilenceTolerable() ? quit : quit.asFailureBy(Ruling.EXIT_ON_VALID_INPUT));
        }
    }
}
