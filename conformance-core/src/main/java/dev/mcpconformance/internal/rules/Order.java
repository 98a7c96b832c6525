package dev.mcpconformance.internal.rules;

import dev.mcpconformance.internal.wire.Frame;
import java.time.Duration;

/** The order in which the server wrote its frames. */
final class Order {
    /** Over HTTP, frames on two streams may overtake each other. */
    private static final Duration BETWEEN_STREAMS = Duration.ofSeconds(2);

    private Order() {}

    /** Whether the first was surely written before the second, which arrived later. */
    static boolean isCertain(Frame first, Frame second) {
        return first.carrier().equals(second.carrier()) || second.nanos() - first.nanos() > BETWEEN_STREAMS.toNanos();
    }
}
