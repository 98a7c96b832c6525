package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.spec.Revision;
import java.time.Duration;
import java.util.Optional;

/**
 * An exchange, with what only the course of the recording shows.
 *
 * @param fate empty while the exchange is still in the ledger
 * @param elapsed until the reply, or else for as long as the client waited
 * @param excuse why no reply was due; may be empty
 */
public record Call(
        long connection,
        Exchange exchange,
        Optional<Revision> revision,
        Optional<Fate> fate,
        Duration elapsed,
        String excuse) {
    public boolean isRequest() {
        return exchange.kind() == Exchange.Kind.REQUEST;
    }

    /** The tool or prompt that is called; otherwise empty. */
    public String target() {
        boolean named =
                exchange.method().equals("tools/call") || exchange.method().equals("prompts/get");
        return named ? exchange.params().path("name").asText("") : "";
    }

    /** The method and its target, as in {@code tools/call echo}. */
    public String name() {
        return (exchange.method() + " " + target()).strip();
    }
}
