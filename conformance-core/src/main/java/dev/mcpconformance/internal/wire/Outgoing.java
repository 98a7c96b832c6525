package dev.mcpconformance.internal.wire;

/** What a client sends: a frame, or a whole HTTP request. Each is known by its identity. */
public sealed interface Outgoing permits Frame, HttpRequest {}
