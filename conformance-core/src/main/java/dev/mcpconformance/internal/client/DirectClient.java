package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.ledger.Exchange;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Sends on one session just what it is given. It repeats nothing, leaves nothing out, and opens no other session. */
public final class DirectClient {
    private final Session session;
    private final Courier courier;
    private final Function<List<Exchange>, Duration> slowest;

    DirectClient(Session session, Courier courier, Function<List<Exchange>, Duration> slowest) {
        this.session = session;
        this.courier = courier;
        this.slowest = slowest;
    }

    public Session session() {
        return session;
    }

    /** Returns the exchange whose reply ends it, unless the input is an HTTP request with no body. */
    public Optional<Exchange> ask(Input input) {
        if (input.bodiless().isPresent()) {
            courier.await(session.sendOverHttp(input));
            return Optional.empty();
        }
        Exchange sent = session.send(input, Journal.Role.STEP);
        return Optional.of(courier.complete(input, sent, false).last());
    }

    public List<Exchange> send(List<Input> inputs) {
        if (inputs.get(0).headers().isPresent()) {
            return session.sendOverHttp(inputs.get(0)).asker().stream().toList();
        }
        return session.send(inputs, Journal.Role.STEP);
    }

    /** Waits for the replies that are due. Those that do not come are the server's fault. */
    public void await(List<Exchange> sent) {
        List<Exchange> open = sent.stream()
                .filter(request -> request.kind() == Exchange.Kind.REQUEST
                        && !request.isAnswered()
                        && !request.isCancelled()
                        && request.waited().isEmpty())
                .filter(request -> session.journal()
                        .find(request.sent())
                        .filter(entry -> entry.input().patience() == Input.Patience.USUAL)
                        .isPresent())
                .toList();
        if (!open.isEmpty() && session.connection().takesInput()) {
            courier.awaitAll(open, slowest.apply(open), "");
        }
    }

    /** Takes a call through its rounds once a user's own test has given answers, and returns the last. */
    public Exchange continueRounds(Exchange call) {
        Rounds rounds = courier.rounds();
        Exchange last = call.interaction().rounds() > 0 ? call.interaction().last() : call;
        while (rounds.asksForARetry(last) && session.connection().responder().isAnsweredByATest()) {
            last = rounds.retry(last, params -> {});
            await(List.of(last));
        }
        return last;
    }

    public Exchange fence(Duration wait) {
        return courier.fence("", wait);
    }
}
