package dev.mcpconformance.internal.wire;

import java.util.regex.Pattern;

/** A pattern for names, in which {@code *} stands for any text and {@code ?} for one character. */
public final class Glob {
    private Glob() {}

    /** The flags are those of {@link Pattern}. */
    public static Pattern compile(String glob, int flags) {
        return Pattern.compile(
                Pattern.quote(glob).replaceAll("\\*+", "\\\\E.*\\\\Q").replace("?", "\\E.\\Q"), flags);
    }
}
