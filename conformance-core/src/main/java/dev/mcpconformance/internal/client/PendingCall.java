package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** A call that a check takes forward step by step. Until it is answered, what it asks is held. */
public final class PendingCall {
    private final Client client;
    private final Session session;
    private final Responder responder;
    private final Input input;
    private final Exchange first;
    private Exchange latest;

    PendingCall(Client client, Input input, Exchange first) {
        this.client = client;
        this.session = client.current();
        this.responder = session.connection().responder();
        this.input = input;
        this.first = first;
        this.latest = first;
    }

    /** Waits for it to ask something, or to end. Returns whether it asks. */
    public boolean awaitRequest(Duration most) {
        session.waitUntil(() -> isWaiting() || session.isOver(latest), most);
        return isWaiting();
    }

    public Exchange first() {
        return first;
    }

    /** The request whose reply comes next, or came last. */
    public Exchange latest() {
        return latest;
    }

    public List<InputRequest> requests() {
        return responder.unanswered(first);
    }

    public boolean isWaiting() {
        return !requests().isEmpty() && responder.canAnswerRound(first);
    }

    /** Answers what it asks, now and later, and does not wait. */
    public void answer(AnswerPolicy policy) {
        answer(policy, params -> {});
    }

    /** The same, with this change to the params of its next round. */
    public void answer(AnswerPolicy policy, Consumer<ObjectNode> change) {
        responder.release(first, policy);
        session.connection().answerWhatIsDue();
        Rounds rounds = new Rounds(session, client.waits());
        if (rounds.asksForARetry(latest)) {
            latest = rounds.retry(latest, change);
        }
    }

    /** Waits for the reply to its latest request alone. */
    public Exchange awaitReply() {
        client.courier(session, false).await(input, latest, false);
        return latest;
    }

    /** Takes it to its end once it has been answered, and returns the request whose reply ends it. */
    public Exchange finish() {
        if (session.isUsable()) {
            latest = client.await(input, latest);
        }
        return latest;
    }

    /** Sends a request about its task, and does not wait. */
    public Exchange send(Question question) {
        return session.followUp(first, question);
    }

    /** The same, and waits for the reply. */
    public Exchange ask(Question question) {
        Exchange request = send(question);
        client.courier(session, false).awaitAll(List.of(request), client.waits().timeout(), input.check());
        return request;
    }
}
