package dev.mcpconformance.internal.transport;

import dev.mcpconformance.internal.spec.TransportKind;
import java.io.IOException;

/** A server as one run reaches it. Closing it ends whatever outlives a single connection. */
@FunctionalInterface
public interface Site extends AutoCloseable {
    /** Starts the server if need be, and connects. What it sends from then on goes to the inbox. */
    Transport connect(Inbox inbox) throws IOException;

    /** Over HTTP, this is sure only once the server has answered. */
    default TransportKind transport() {
        return TransportKind.STDIO;
    }

    /** Whether a server that the kit cannot start has ended. */
    default boolean isGone() {
        return false;
    }

    @Override
    default void close() {}
}
