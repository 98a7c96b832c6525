package dev.mcpconformance.internal.run;

import java.util.Map;
import java.util.stream.Collectors;

/** Writes the command that repeats part of a run. */
@FunctionalInterface
public interface Rerun {
    /** The options that narrow the run, by name: {@code only}, {@code revision} and {@code seed}. */
    String command(Map<String, String> options);

    static String asSystemProperties(Map<String, String> options) {
        return options.entrySet().stream()
                .map(option -> "-D" + SystemProperties.PREFIX + option.getKey() + "=" + option.getValue())
                .collect(Collectors.joining(" "));
    }
}
