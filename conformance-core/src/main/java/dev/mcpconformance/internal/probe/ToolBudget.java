package dev.mcpconformance.internal.probe;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.TransportKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes calls that nobody asked for, and cancels those that take long. */
final class ToolBudget {
    static final Duration PER_CALL = Duration.ofSeconds(1);
    private static final int MOST_OUTLASTING = 2;

    /** A call that is under way. */
    record Call(Question question, Exchange exchange, Session session) {
        boolean isOver() {
            return session.connection().isOver(exchange);
        }

        private void awaitUntilAge(Duration age) {
            session.connection()
                    .waitUntil(
                            this::isOver,
                            age.minus(Durations.since(exchange.sent().nanos())));
        }
    }

    private final Client client;
    private final Survey survey;
    private final ToolLog log;
    private final List<Question> outlasted = new ArrayList<>();
    private @Nullable Question outlasting;
    private @Nullable Exchange refusedForHeaders;
    private boolean anyEnded;

    ToolBudget(Client client, Survey survey, ToolLog log) {
        this.log = log;
        this.client = client;
        this.survey = survey;
    }

    /** Empty unless the call succeeds in time. */
    Optional<Sample> call(Question question) {
        return start(question).flatMap(this::finish);
    }

    Optional<Call> start(Question question) {
        if (outlasted.size() >= MOST_OUTLASTING || client.isStruckOut(question.method())) {
            return Optional.empty();
        }
        Session session = client.session();
        return Optional.of(new Call(question, session.send(question, client.plainId()), session));
    }

    /**
     * Whether the call is slow and other checks can run meanwhile. That takes a server which serves the quick call
     * beside it, and a POST for each request, which tells whose reply is whose.
     */
    boolean canRunAside(Call call, Sample quick) {
        if (client.transport() != TransportKind.HTTP || !client.limits().allowsOverdue()) {
            return false;
        }
        call.awaitUntilAge(quick.patience());
        if (call.isOver()) {
            return false;
        }
        Exchange beside = call.session().send(quick.question(), client.plainId());
        call.session().connection().waitUntil(() -> beside.isAnswered() || call.isOver(), quick.patience());
        return beside.isSuccess() && !call.isOver();
    }

    Optional<Sample> finish(Call call) {
        Connection connection = call.session().connection();
        Exchange exchange = call.exchange();
        call.awaitUntilAge(budget());
        if (connection.isOutstanding(exchange)) {
            giveUpOn(call);
        } else {
            anyEnded = true;
        }
        log.note(exchange);
        if (exchange.reply()
                .filter(reply -> reply.hasErrorCode(ErrorCode.HEADER_MISMATCH))
                .isPresent()) {
            refusedForHeaders = exchange;
        }
        return Sample.of(call.question(), exchange).filter(Sample::isSuccess);
    }

    private Duration budget() {
        return PER_CALL.plus(survey.usualLatency().multipliedBy(2));
    }

    private void giveUpOn(Call call) {
        if (call.session().connection().isAlive()) {
            outlasted.add(call.question());
        }
        if (client.cancelSlow(call.session(), call.exchange(), budget())
                && outlasting == null
                && !call.exchange().isSuccess()) {
            outlasting = call.question();
        }
    }

    /** The calls that were cancelled, if no other was ever answered. */
    List<Question> neverEnding() {
        return anyEnded ? List.of() : List.copyOf(outlasted);
    }

    Optional<Question> outlasting() {
        return Optional.ofNullable(outlasting);
    }

    Optional<Exchange> refusedForHeaders() {
        return Optional.ofNullable(refusedForHeaders);
    }
}
