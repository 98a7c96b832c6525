package dev.mcpconformance.internal.transport;

import dev.mcpconformance.internal.oauth.AuthDiscovery;
import dev.mcpconformance.internal.oauth.LoginListener;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Frame;
import java.io.IOException;
import java.util.Optional;

/** A server as one run reaches it. Closing it ends whatever outlives a single connection. */
@FunctionalInterface
public interface Site extends AutoCloseable {
    /** Starts the server if need be, and connects. What it sends from then on goes to the inbox. */
    Transport connect(Inbox inbox) throws IOException;

    /** Gets a token, if the user asked for that. To find out where, it sends this request with none. */
    default void logIn(Frame initialize, LoginListener listener) throws IOException {}

    /** What discovery shows, if a login has failed or the server has refused the kit. */
    default Optional<AuthDiscovery> authDiscovery() {
        return Optional.empty();
    }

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
