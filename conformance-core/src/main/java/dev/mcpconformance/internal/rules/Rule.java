package dev.mcpconformance.internal.rules;

import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Description;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Something that must hold on every connection, whoever provoked the traffic.
 *
 * @param observer makes the rule's state for one connection
 * @param feeders the prefix of the checks that provoke what it judges
 * @param whenUnseen why the rule is skipped when it saw nothing to judge
 * @param needsToolCalls whether it may see nothing unless the right tool is called
 * @param judgesUse whether a fault of a tool, prompt or resource shows only when that one is used
 */
public record Rule(
        CheckInfo info,
        Function<RuleContext, Observer> observer,
        String feeders,
        String whenUnseen,
        boolean needsToolCalls,
        boolean judgesUse) {
    static Builder rule(String id, String title) {
        return new Builder(id, title);
    }

    /** Describes a rule, and ends with what it looks at. */
    static final class Builder extends Description<Builder> {
        private String feeders = "";
        private String whenUnseen = "The server sent nothing that this rule judges.";
        private boolean needsToolCalls;
        private boolean judgesUse;

        private Builder(String id, String title) {
            super(id, title);
        }

        @Override
        protected Builder self() {
            return this;
        }

        Builder fedBy(String checkPrefix) {
            feeders = checkPrefix;
            return this;
        }

        Builder whenUnseen(String reason) {
            whenUnseen = reason;
            return this;
        }

        /** The same, for a rule whose traffic mostly comes of tool calls. */
        Builder whenNoToolShowsIt(String reason) {
            needsToolCalls = true;
            return whenUnseen(reason);
        }

        Builder judgesUse() {
            judgesUse = true;
            return this;
        }

        Rule observes(Function<RuleContext, Observer> observer) {
            return new Rule(info(), observer, feeders, whenUnseen, needsToolCalls, judgesUse);
        }

        Rule onFrames(BiConsumer<Frame, RuleContext> judge) {
            return observes(context -> new Observer() {
                @Override
                public void received(Frame frame) {
                    context.judged();
                    judge.accept(frame, context);
                }
            });
        }

        Rule onMessages(Predicate<Message> which, BiConsumer<Message, RuleContext> judge) {
            return observes(context -> new Observer() {
                @Override
                public void received(Frame frame) {
                    for (Message message : frame.messages()) {
                        if (message.isIntact() && which.test(message)) {
                            context.judging(context.negotiated().placeOf(message));
                            judge.accept(message, context);
                        }
                    }
                }
            });
        }

        /** Judges what the server asks of its client, in either era. */
        Rule onInputRequests(Predicate<InputRequest> which, BiConsumer<InputRequest, RuleContext> judge) {
            return observes(context -> new Observer() {
                @Override
                public void asked(InputRequest request) {
                    if (which.test(request)) {
                        context.judging(Places.of(request.method()));
                        judge.accept(request, context);
                    }
                }
            });
        }

        /** Judges HTTP requests when nothing more comes for them. */
        Rule onHttp(Predicate<HttpExchange> which, BiConsumer<HttpExchange, RuleContext> judge) {
            return observes(context -> new Observer() {
                @Override
                public void finished(HttpExchange http) {
                    if (which.test(http)) {
                        context.judged();
                        judge.accept(http, context);
                    }
                }
            });
        }

        Rule onAnswers(Predicate<Answer> which, BiConsumer<Answer, RuleContext> judge) {
            return observes(context -> new Observer() {
                @Override
                public void settled(Exchange exchange) {
                    Answer answer = context.answers().settled().orElse(null);
                    if (answer != null && which.test(answer)) {
                        context.judging(answer.place());
                        judge.accept(answer, context);
                    }
                }
            });
        }

        Rule onSettled(Exchange.Kind kind, Function<Exchange, Optional<Finding>> judge) {
            return observes(context -> new Observer() {
                @Override
                public void settled(Exchange exchange) {
                    if (exchange.kind() == kind) {
                        context.judging(Places.of(exchange));
                        judge.apply(exchange).ifPresent(context::report);
                    }
                }
            });
        }
    }
}
