package dev.mcpconformance.internal.cli;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of one {@code --header}, as it was typed. */
record HeaderArgument(String name, String value) {
    static final String FLAG = "--header";
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_]\\w*)}");

    /** No message repeats the argument, which may hold a credential. */
    static HeaderArgument parse(String typed) {
        int colon = typed.indexOf(':');
        if (colon <= 0) {
            throw new IllegalArgumentException(
                    FLAG + " takes 'Name: value', as in --header 'Authorization: Bearer ${TOKEN}'.");
        }
        return new HeaderArgument(
                typed.substring(0, colon).strip(), typed.substring(colon + 1).strip());
    }

    /** The value, with each <code>${NAME}</code> replaced by that variable. */
    String expanded(Map<String, String> environment) {
        return VARIABLE.matcher(value).replaceAll(variable -> {
            String found = environment.getOrDefault(variable.group(1), "").strip();
            if (found.isEmpty()) {
                throw new IllegalArgumentException("The header " + name + " needs the environment variable "
                        + variable.group(1) + ", which is not set or is empty.");
            }
            return Matcher.quoteReplacement(found);
        });
    }
}
