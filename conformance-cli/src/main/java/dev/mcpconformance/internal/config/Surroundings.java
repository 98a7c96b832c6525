package dev.mcpconformance.internal.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Where the kit was started, and what its command line puts in place of a config file's values.
 *
 * @param directory the current directory, as an absolute path
 * @param inherited the kit's own environment
 * @param givenVariables the assignments of {@code --env}
 * @param givenHeaders the names of {@code --header}
 */
public record Surroundings(
        Path directory, Map<String, String> inherited, Map<String, String> givenVariables, List<String> givenHeaders) {
    /** Java takes the home folder from the user's account, and clients take it from {@code HOME}. */
    Path home() {
        return Path.of(inherited.getOrDefault("HOME", System.getProperty("user.home")));
    }
}
