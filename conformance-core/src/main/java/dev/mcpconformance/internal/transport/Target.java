package dev.mcpconformance.internal.transport;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A server to test: how to reach it, and how to name it. */
public interface Target {
    /** Prepares one run. Nothing starts before the first connection. */
    Site open(TransportLimits limits);

    /** The command or address, word by word and not yet masked. */
    List<String> description();

    /** The environment that the server sees, for masking. */
    Map<String, String> environment();

    /** Further values to mask, whatever they are called. */
    default List<String> credentials() {
        return List.of();
    }

    /** The process that the kit starts, if it starts one. */
    default Optional<CommandTarget> process() {
        return Optional.empty();
    }

    /** Where the server is written down, if it is from a config file. */
    default Optional<ConfigEntry> configEntry() {
        return Optional.empty();
    }
}
