package dev.mcpconformance.internal.config;

import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.ConfigEntry;
import dev.mcpconformance.internal.transport.Site;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.TransportLimits;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A server that outputs name by its entry in a config file. */
public record ConfiguredTarget(Target server, ConfigEntry entry) implements Target {
    @Override
    public Site open(TransportLimits limits) {
        return server.open(limits);
    }

    @Override
    public List<String> description() {
        return server.description();
    }

    @Override
    public Map<String, String> environment() {
        return server.environment();
    }

    @Override
    public List<String> credentials() {
        return server.credentials();
    }

    @Override
    public Optional<CommandTarget> process() {
        return server.process();
    }

    @Override
    public Optional<ConfigEntry> configEntry() {
        return Optional.of(entry);
    }
}
