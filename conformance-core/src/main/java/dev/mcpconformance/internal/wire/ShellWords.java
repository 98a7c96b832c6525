package dev.mcpconformance.internal.wire;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Quotes words for a POSIX shell. */
public final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

    private ShellWords() {}

    public static String join(List<String> words) {
        return words.stream()
                .map(word -> PLAIN.matcher(word).matches() ? word : "'" + escape(word) + "'")
                .collect(Collectors.joining(" "));
    }

    /** The word as it stands between single quotes. */
    public static String escape(String word) {
        return word.replace("'", "'\\''");
    }
}
