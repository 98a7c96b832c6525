package dev.mcpconformance;

import java.io.InputStream;
import java.io.OutputStream;

/** A server that runs in this JVM, on a pair of streams that stand for its stdin and stdout. */
@FunctionalInterface
public interface StreamServer {
    /**
     * Starts a new instance of the server. It may block or return at once. Closing {@code out} is its exit.
     *
     * @param in what the client writes
     * @param out where the server writes its messages
     * @throws Exception which the kit reports as a crash
     */
    void serve(InputStream in, OutputStream out) throws Exception;
}
