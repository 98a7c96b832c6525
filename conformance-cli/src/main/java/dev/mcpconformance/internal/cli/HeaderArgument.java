package dev.mcpconformance.internal.cli;

import dev.mcpconformance.internal.wire.Headers;
import java.util.Map;

/** The value of one {@code --header}, as it was typed. */
record HeaderArgument(String name, String value) {
    static final String FLAG = "--header";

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

    /** Lines that are copied from a {@code curl} command often have the type that the kit sends anyway. */
    boolean isRedundant() {
        return name.equalsIgnoreCase(Headers.CONTENT_TYPE)
                && value.matches("(?i)application/json(\\s*;\\s*charset=utf-8)?");
    }

    /** The value, with each <code>${NAME}</code> replaced by that variable. */
    String expanded(Map<String, String> environment) {
        return FlagVariables.expand(value, environment, "The header " + name);
    }
}
