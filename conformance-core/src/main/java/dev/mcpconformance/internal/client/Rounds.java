package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Interaction;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.function.Consumer;

/** Retries a call of 2026-07-28 with the input that it asks for, and with its state as that came. */
final class Rounds {
    private final Session session;
    private final Responder responder;
    private final Waits waits;

    Rounds(Session session, Waits waits) {
        this.session = session;
        this.responder = session.connection().responder();
        this.waits = waits;
    }

    /** Whether its reply asks for a retry that the kit can make. */
    boolean asksForARetry(Exchange round) {
        return round.isInteractive()
                && round.reply().filter(Message::asksForInput).isPresent()
                && !round.isCancelled()
                && (round.result().has("requestState")
                        || !responder.unanswered(round).isEmpty())
                && !round.interaction().isEndless()
                && responder.canAnswerRound(round)
                && session.connection().takesInput();
    }

    /** A round that asks for nothing says that the server is not ready. The pauses add up to about a timeout before such rounds count as endless. */
    void pauseIfIdle(Exchange round) {
        if (responder.unanswered(round).isEmpty()) {
            session.idle(Durations.shorter(
                    Waits.MOMENT.multipliedBy(round.interaction().rounds()),
                    waits.timeout().dividedBy(Interaction.MOST_ROUNDS)));
        }
    }

    /** Sends the retry, with this change to its params, and does not wait. */
    Exchange retry(Exchange round, Consumer<ObjectNode> change) {
        ObjectNode params = round.params().deepCopy();
        params.remove(List.of("inputResponses", "requestState"));
        Question.metaOf(params).remove("progressToken");
        ObjectNode responses = responder.answerRound(round);
        if (!responses.isEmpty()) {
            params.set("inputResponses", responses);
        }
        if (round.result().hasNonNull("requestState")) {
            params.set("requestState", round.result().path("requestState"));
        }
        change.accept(params);
        return session.followUp(round, Question.of(round.method(), params));
    }
}
