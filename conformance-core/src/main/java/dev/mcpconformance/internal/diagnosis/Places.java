package dev.mcpconformance.internal.diagnosis;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;

/** Names where a fault shows, so that a baseline can tell when it spreads. No name depends on the seed. */
public final class Places {
    /** Starts the names of the methods that the kit makes up. */
    public static final String MADE_UP = "conformance/";

    /** Starts the names of the tools that it makes up. */
    public static final String NO_SUCH = "no_such_";

    public static final String INVALID_INPUT = "invalid input";

    private static final int LONGEST = 80;

    private Places() {}

    public static String of(Exchange exchange) {
        return exchange.kind() == Exchange.Kind.INVALID
                        && !exchange.sent().json().isArray()
                ? INVALID_INPUT
                : of(exchange.sent());
    }

    public static String of(Frame sent) {
        if (sent.json().isArray()) {
            return "batch";
        }
        return sent.json().path("method").isTextual()
                ? of(sent.json().path("method").asText())
                : INVALID_INPUT;
    }

    public static String of(String method) {
        return method.contains(MADE_UP) ? "unknown method" : Excerpts.cut(method, LONGEST);
    }
}
