package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.wire.WireLimits;
import java.time.Duration;
import java.util.Optional;

/**
 * How long the kit waits, and how much it takes.
 *
 * @param timeout the longest time without progress
 * @param silenceWindow how long to listen for a late reply to a notification; empty to go by how fast the server starts
 * @param confirmations the most connections that a revision opens to confirm its suspects
 * @param shrinks the most connections that are opened to shrink one failure
 * @param cases the most calls that one check makes to explore tools, in one revision
 */
public record Limits(
        Duration timeout,
        Duration startupTimeout,
        Optional<Duration> silenceWindow,
        int maxInFlight,
        WireLimits wire,
        int pages,
        int transcriptBytes,
        int stderrBytes,
        int confirmations,
        int shrinks,
        int cases) {
    public static final int DEADLINE_IN_TIMEOUTS = 10;

    /** The longest wait for one reply, whatever other traffic there is. */
    public Duration deadline() {
        return timeout.multipliedBy(DEADLINE_IN_TIMEOUTS);
    }

    public boolean capsLoad() {
        return maxInFlight != Integer.MAX_VALUE;
    }
}
