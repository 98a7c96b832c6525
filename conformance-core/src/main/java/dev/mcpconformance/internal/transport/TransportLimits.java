package dev.mcpconformance.internal.transport;

import dev.mcpconformance.internal.wire.JsonReader;

/** How much a transport keeps of what a server writes. */
public record TransportLimits(JsonReader json, int stderrBytes) {}
