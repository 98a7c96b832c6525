package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Secrets, each with what a recording has in its place. That has the same length and is valid where the secret was, so that
 * an audit judges the message as it passed. All text here is Latin-1, in which a character is a byte.
 *
 * @param blanks shortest first, so that the filler of a secret covers that of one inside it
 */
record Blanks(List<Blank> blanks) {
    static final Blanks NONE = new Blanks(List.of());

    /** A shorter value would be found in a message by chance, and masking it could damage an id or the JSON around it. */
    static final int SHORTEST_IN_A_MESSAGE = 8;

    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    record Blank(String secret, String filler) {}

    Blanks with(Stream<String> secrets) {
        Stream<Blank> more = secrets.filter(secret -> !secret.isEmpty() && !secret.contains("\n"))
                .flatMap(secret -> Stream.concat(
                        Stream.of(blank(new String(secret.getBytes(UTF_8), ISO_8859_1))),
                        Spellings.inBase64(secret).map(encoded -> new Blank(encoded, "A".repeat(encoded.length())))));
        return new Blanks(Stream.concat(blanks.stream(), more)
                .distinct()
                .sorted(Comparator.comparing(blank -> blank.secret().length()))
                .toList());
    }

    private static Blank blank(String secret) {
        if (secret.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return new Blank(secret, "1".repeat(secret.length()));
        }
        return new Blank(
                secret, UUID.matcher(secret).matches() ? secret.replaceAll("[^-]", "0") : "*".repeat(secret.length()));
    }

    /** Masks the text of a head, as it would be masked in a message. */
    String applyTo(String text) {
        char[] masked = text.toCharArray();
        fill(text, masked, SHORTEST_IN_A_MESSAGE);
        return new String(masked);
    }

    /** Overwrites {@code masked} wherever {@code text} has a secret of at least this length. */
    void fill(String text, char[] masked, int shortest) {
        for (Blank blank : blanks) {
            String secret = blank.secret();
            if (secret.length() >= shortest) {
                for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
                    blank.filler().getChars(0, secret.length(), masked, at);
                }
            }
        }
    }

    /** Where the text's end may be the start of a secret; otherwise its length. */
    int startOfPossibleSecret(String text) {
        int start = text.length();
        if (text.endsWith("\n")) {
            return start;
        }
        for (Blank blank : blanks) {
            for (int at = Math.max(0, text.length() - blank.secret().length() + 1); at < start; at++) {
                if (blank.secret().regionMatches(0, text, at, text.length() - at)) {
                    start = at;
                }
            }
        }
        return start;
    }
}
