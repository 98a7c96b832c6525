package dev.mcpconformance.internal.run.secrets;

import dev.mcpconformance.internal.wire.SecretSigns;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Marks the secrets in one text, and then masks them all at once, so that two which overlap leave nothing over. */
final class Occurrences {
    /** Of a secret, and of what is left of one that was cut short. */
    static final int SHORTEST = 4;

    private static final Pattern URL_CREDENTIALS =
            Pattern.compile("(?<=://|:\\\\/\\\\/)(?![\\w.-]*:\\$\\{\\w+}@)(?<value>[^\\s/\"']{1,500}(?=@)"
                    + "|[^\\s/\"':@]{0,100}:[^\\s/\"'@]{1,400}(?=…)"
                    + "|[\\w.%-]{0,100}:(?!/|\\d{1,5}[/?#\\\\]|\\{port})[^\\s\"'@]{1,400}(?=@))");
    private static final Pattern HEADER = Pattern.compile(
            "(?i)(?:authorization: *(?=(?:\\w+ )?[\\w.~+/=-]{8})|cookie: *(?=[^\\s=]+=))(?<value>[^\\r\\n\"'\\\\]+)");

    /** The value is only looked at, since it may hold the next name. */
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?<![\\w-])(?<name>[\\w-]{1,80})=(?!\\*\\*\\*|\\$\\{|\\$[A-Z_]+\\b)(?=(?<value>[^\\s&\"'\\\\{][^\\s&\"'\\\\]{0,4000}))");

    private static final List<Pattern> MEMBERS = List.of(
            Pattern.compile("\"(?<name>[\\w.-]{1,80})\" ?: ?\"(?=(?<value>(?:[^\"\\\\…]++|\\\\.)++))"),
            // JSON in a string.
            Pattern.compile("\\\\\"(?<name>[\\w.-]{1,80})\\\\\" ?: ?\\\\\"(?=(?<value>(?:[^\"\\\\…]++|\\\\[^\"])++))"));

    private final String text;
    private final BitSet secret = new BitSet();

    Occurrences(String text) {
        this.text = text;
    }

    /** Marks these values, also where an ellipsis cuts one short. */
    Occurrences of(Iterable<String> values) {
        for (String value : values) {
            String start = value.substring(0, SHORTEST);
            for (int at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
                int end = at;
                while (end < text.length() && end - at < value.length() && text.charAt(end) == value.charAt(end - at)) {
                    end++;
                }
                if (end - at == value.length() || isCutAt(end)) {
                    secret.set(at, end);
                }
            }
        }
        return this;
    }

    /** The first of three dots may have been taken for the secret's own. */
    private boolean isCutAt(int index) {
        return text.startsWith("…", index) || text.startsWith("...", index) || text.startsWith("...", index - 1);
    }

    /** Marks what stands where a secret does, for those that only the server knows. */
    Occurrences inTellingPlaces() {
        for (Pattern place : List.of(URL_CREDENTIALS, HEADER)) {
            for (Matcher found = place.matcher(text); found.find(); ) {
                mark(found);
            }
        }
        for (Matcher found = ASSIGNMENT.matcher(text); found.find(); ) {
            // The end of a known secret is known, and what follows it may be evidence.
            if (SecretSigns.isSecretName(found.group("name")) && !secret.get(found.start("value"))) {
                mark(found);
            }
        }
        for (Pattern member : MEMBERS) {
            for (Matcher found = member.matcher(text); found.find(); ) {
                if (SecretSigns.isSecretMember(found.group("name"))) {
                    mark(found);
                }
            }
        }
        return this;
    }

    private void mark(Matcher found) {
        secret.set(found.start("value"), found.end("value"));
    }

    String masked() {
        StringBuilder masked = new StringBuilder();
        int shown = 0;
        for (int at = secret.nextSetBit(0); at >= 0; at = secret.nextSetBit(shown)) {
            masked.append(text, shown, at).append(Secrets.MASK);
            shown = secret.nextClearBit(at);
        }
        return masked.append(text, shown, text.length()).toString();
    }
}
