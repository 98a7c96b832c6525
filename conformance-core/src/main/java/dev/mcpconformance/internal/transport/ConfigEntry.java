package dev.mcpconformance.internal.transport;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A server's entry in a client's config file.
 *
 * @param valueFiles the other files that the entry takes values from
 * @param expanded the values of the variables that the entry refers to
 */
public record ConfigEntry(
        Path file, String name, Optional<Path> envFile, List<Path> valueFiles, List<String> expanded) {}
