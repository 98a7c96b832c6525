package dev.mcpconformance.internal.transport;

import dev.mcpconformance.internal.wire.JsonReader;
import java.time.Duration;

/**
 * How much a transport keeps of what a server writes, and how long it waits.
 *
 * @param deadline the most that the kit waits for a rate limit to lift
 */
public record TransportLimits(
        JsonReader json, int stderrBytes, Duration timeout, Duration startupTimeout, Duration deadline) {}
