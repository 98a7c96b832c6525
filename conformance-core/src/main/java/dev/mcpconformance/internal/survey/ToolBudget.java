package dev.mcpconformance.internal.survey;

import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes calls that nobody asked for, and cancels those that take long. */
final class ToolBudget {

    private static final int MOST_OUTLASTING = 2;

    /** A call that is under way. */
    record Call(Question question, Exchange exchange, Session session) {
        boolean isOver() {
            return session.isOver(exchange);
        }
    }

    private final Client client;

    private final Survey survey;
    private final ToolLog log;
    private final List<Question> outlasted = new ArrayList<>();
    private @Nullable Question outlasting;
    private @Nullable Exchange refusedForHeaders;

    ToolBudget(Client client, Survey survey, ToolLog log) {
        this.survey = survey;
        this.log = log;
        this.client = client;
    }

    /** Empty unless the call succeeds in time. */
    Optional<Sample> call(Question question) {
        return start(question).flatMap(this::finish);
    }

    Optional<Call> start(Question question) {
        boolean mayAllHang =
                client.objectionTo(Input.of(Question.unknownTool(0))).isPresent();
        if (outlasted.size() >= (mayAllHang ? 1 : MOST_OUTLASTING)
                || client.objectionTo(input(question)).isPresent()) {
            return Optional.empty();
        }
        Exchange exchange = client.start(input(question));
        return Optional.of(new Call(question, exchange, client.current()));
    }

    private Input input(Question question) {
        return survey.inputFor(question).by(Route.TOOL_RESULT.check()).waiting(Input.Patience.BRIEF_THEN_CANCEL);
    }

    /**
     * Whether the call is slow and other checks can run meanwhile. That takes a server which serves the quick call
     * beside it, and a POST for each request, which tells whose reply is whose.
     */
    boolean canRunAside(Call call, Sample quick) {
        if (client.transport() != TransportKind.HTTP || client.limits().capsLoad()) {
            return false;
        }
        if (call.session().waitUntil(call::isOver, quick.patience())) {
            return false;
        }
        Exchange beside = client.start(input(quick.question()));
        call.session().waitUntil(() -> beside.isAnswered() || call.isOver(), quick.patience());
        return beside.isSuccess() && !call.isOver();
    }

    Optional<Sample> finish(Call call) {
        Exchange exchange = client.finish(input(call.question()), call.exchange());
        if (exchange.isCancelled()) {
            outlasted.add(call.question());
            if (outlasting == null && call.session().isUsable() && !exchange.isSuccess() && !exchange.isInteractive()) {
                outlasting = call.question();
            }
        }
        log.note(exchange);
        if (exchange.reply()
                .filter(reply -> reply.hasErrorCode(ErrorCode.HEADER_MISMATCH))
                .isPresent()) {
            refusedForHeaders = exchange;
        }
        return Sample.of(call.question(), exchange)
                .filter(sample -> sample.isSuccess() && !client.wasAbandoned(exchange));
    }

    /** The calls that were cancelled. */
    List<Question> outlasted() {
        return List.copyOf(outlasted);
    }

    Optional<Question> outlasting() {
        return Optional.ofNullable(outlasting);
    }

    Optional<Exchange> refusedForHeaders() {
        return Optional.ofNullable(refusedForHeaders);
    }
}
