package dev.mcpconformance.internal.transport;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A server's entry in a client's config file.
 *
 * @param expanded the values of the environment variables that the entry refers to
 */
public record ConfigEntry(Path file, String name, Optional<Path> envFile, List<String> expanded) {}
