package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.transport.NativeText;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Options given as {@code -Dmcp.conformance.NAME=VALUE}. */
public final class SystemProperties {
    static final String PREFIX = "mcp.conformance.";

    private SystemProperties() {}

    public static void applyTo(Settings.Builder settings) {
        for (String name : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            if (name.startsWith(PREFIX)) {
                try {
                    option(name.substring(PREFIX.length()))
                            .set(settings, NativeText.requireRead(System.getProperty(name, ""), "Its value"));
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException("-D" + name + ": " + e.getMessage(), e);
                }
            }
        }
    }

    private static Option option(String key) {
        return Option.named(key)
                .orElseThrow(() -> new IllegalArgumentException("There is no such option. Choose from "
                        + Stream.of(Option.values()).map(Option::key).toList() + "."));
    }
}
