package dev.mcpconformance.internal.probe;

import dev.mcpconformance.internal.wire.WireLimits;
import java.time.Duration;
import java.util.Optional;

/**
 * How long the kit waits, and how much it takes.
 *
 * @param timeout the longest time without progress
 * @param silenceWindow how long to listen for a late reply to a notification; empty to go by how fast the server starts
 */
public record Limits(
        Duration timeout,
        Duration startupTimeout,
        Optional<Duration> silenceWindow,
        int maxInFlight,
        WireLimits wire,
        int pages,
        int transcriptBytes,
        int stderrBytes) {
    public static final int DEADLINE_IN_TIMEOUTS = 10;

    /** Long enough for a reply that was written just after a fence's. */
    public static final Duration QUIET = Duration.ofMillis(250);

    /** The longest wait for one reply, whatever other traffic there is. */
    public Duration deadline() {
        return timeout.multipliedBy(DEADLINE_IN_TIMEOUTS);
    }

    /** Whether there is room under the cap to go on while a request is overdue. */
    boolean allowsOverdue() {
        return !capsLoad();
    }

    public boolean capsLoad() {
        return maxInFlight != Integer.MAX_VALUE;
    }
}
