package dev.mcpconformance.internal.cli;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands the environment variables in the value of a flag, so that a secret stays out of the process list. */
final class FlagVariables {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_]\\w*)}");

    private FlagVariables() {}

    /** Replaces each <code>${NAME}</code>. The {@code owner} of the value is named if one is missing. */
    static String expand(String value, Map<String, String> environment, String owner) {
        return VARIABLE.matcher(value).replaceAll(variable -> {
            String found = environment.getOrDefault(variable.group(1), "").strip();
            if (found.isEmpty()) {
                throw new IllegalArgumentException(owner + " needs the environment variable " + variable.group(1)
                        + ", which is not set or is empty.");
            }
            return Matcher.quoteReplacement(found);
        });
    }
}
