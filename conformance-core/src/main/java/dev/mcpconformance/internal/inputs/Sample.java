package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.Optional;

/**
 * A question, and how the server answers it when asked alone with a plain id.
 *
 * @param answer the result or the error; a missing node if it is too large to keep
 */
public record Sample(
        Question question,
        JsonNode answer,
        boolean isError,
        boolean isSuccess,
        boolean repeatsMarker,
        boolean reportsProgress,
        int size,
        Duration latency) {
    private static final int SMALL = 4 << 10;
    private static final int LARGE = 64 << 10;
    private static final Duration SLOW = Duration.ofMillis(60);

    /** Empty for a call that took more than one request and its reply. */
    public static Optional<Sample> of(Question question, Exchange exchange) {
        return exchange.reply()
                .filter(reply -> exchange.waited().isEmpty() && !exchange.isInteractive())
                .map(reply -> new Sample(
                        question,
                        reply.frame().size() > LARGE ? MissingNode.getInstance() : reply.answer(),
                        reply.isError(),
                        reply.isSuccess(),
                        !question.marker().isEmpty() && reply.frame().ascii().contains(question.marker()),
                        exchange.hadProgress(),
                        reply.frame().size(),
                        exchange.latency()));
    }

    /** Whether the reply is a success, or the refusal, that this one was. */
    public boolean isLike(Message reply) {
        return reply.isError() == isError
                && reply.isSuccess() == isSuccess
                && (!isError || reply.error().path("code").equals(answer.path("code")));
    }

    public boolean isLarge() {
        return size > LARGE;
    }

    /** Whether the server and the kit can handle hundreds of such answers at little cost. */
    public boolean isSmall() {
        return size <= SMALL;
    }

    public boolean isSlow() {
        return latency.compareTo(SLOW) > 0;
    }

    /** Whether it can be asked hundreds of times. */
    public boolean isCheap() {
        return !isLarge() && !isSlow();
    }

    /** Its reply has usually come by then. */
    public Duration patience() {
        return SLOW.plus(latency.multipliedBy(3));
    }
}
