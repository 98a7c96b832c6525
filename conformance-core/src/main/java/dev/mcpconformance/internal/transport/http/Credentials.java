package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.wire.Headers;

/** The user's headers. They are asked for at each request, so that a token can change during a run. */
interface Credentials {
    /** Any thread may call this. */
    Headers headers();

    /** The headers that the user gave before the run. */
    record Fixed(Headers headers) implements Credentials {}
}
