package dev.mcpconformance.internal.transport;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A server to test: how to reach it, and how to name it. */
public interface Target {
    /** Starts the server if need be, and connects. What it sends from then on goes to the inbox. */
    Transport connect(Inbox inbox, TransportLimits limits) throws IOException;

    /** The command or address, word by word and not yet masked. */
    List<String> description();

    /** The environment that the server sees, for masking. */
    Map<String, String> environment();

    default String transportName() {
        return "stdio";
    }
}
