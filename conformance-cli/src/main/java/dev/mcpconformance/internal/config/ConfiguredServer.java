package dev.mcpconformance.internal.config;

import dev.mcpconformance.internal.transport.ConfigEntry;
import dev.mcpconformance.internal.transport.Target;
import java.util.Set;

/**
 * One server of a config file, with its variables expanded.
 *
 * @param entry what outputs need to know of it
 * @param variables the names of those that it used
 */
public record ConfiguredServer(Target target, ConfigEntry entry, Set<String> variables) {}
