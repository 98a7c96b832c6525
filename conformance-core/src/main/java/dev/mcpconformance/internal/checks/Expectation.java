package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Message;
import java.util.Optional;
import java.util.function.Function;

/** Judges what came of one input. It looks at nothing but the exchange, so that it can judge a repeat of that input too. */
@FunctionalInterface
public interface Expectation {
    Optional<Finding> judge(Exchange exchange);

    /** An error in reply is this fault. */
    static Expectation noError(Function<Exchange, Finding> fault) {
        return exchange -> exchange.reply().filter(Message::isError).map(error -> fault.apply(exchange));
    }

    /** A success is this fault. */
    static Expectation noSuccess(Function<Exchange, Finding> fault) {
        return exchange -> Optional.of(exchange)
                .filter(any -> exchange.isSuccess() && exchange.result().isObject())
                .map(fault);
    }
}
