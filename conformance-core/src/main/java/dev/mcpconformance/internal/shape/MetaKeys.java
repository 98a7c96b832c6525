package dev.mcpconformance.internal.shape;

import dev.mcpconformance.internal.wire.Json;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The syntax of keys in {@code _meta}, which the names of extensions share. */
final class MetaKeys {
    private static final Pattern LABEL = Pattern.compile("[A-Za-z][A-Za-z0-9-]*+(?<!-)");
    /** Only the ends of a name are under a MUST. */
    private static final Pattern NAME = Pattern.compile("(?s)(\\p{Alnum}.*+(?<=\\p{Alnum}))?");

    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.-]*+");
    private static final Pattern FORWARD_DOMAIN =
            Pattern.compile("(?!(com|org|net|io|dev|ai|app|co|[a-z]{2})\\.)[^/]*\\.(com|org|net|io)/");
    private static final Pattern TRACE_PARENT =
            Pattern.compile("(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}(-.*)?");
    private static final Pattern TRACE_ENTRY = Pattern.compile("\\s*+([^=\\s]++\\s*+=.*+)?");

    static final Shape WELL_FORMED = keys(
                    Mismatch.Kind.FORMAT,
                    MetaKeys::isWellFormed,
                    "has a malformed key. A key is an optional prefix such as com.example/, and a name that starts and ends with a letter or digit.")
            .and(
                    keys(
                            Mismatch.Kind.UNUSUAL_FORMAT,
                            key -> !isWellFormed(key) || hasPlainName(key),
                            "has a name with more than letters, digits, '-', '_' and '.', which are all that the specification lists. Keep it if a host asks for this very key."));

    static final Shape REVERSE_DOMAINS = keys(
            Mismatch.Kind.UNUSUAL_FORMAT,
            key -> !FORWARD_DOMAIN.matcher(key).lookingAt(),
            "has a prefix in the order of a host name. Reverse it, as in com.example/.");

    static final Shape EXTENSION_NAMES = keys(
            Mismatch.Kind.FORMAT,
            key -> key.contains("/") && isWellFormed(key),
            "is not the name of an extension, which is a prefix and a name, as in com.example/feature.");

    static final Shape TRACE_PARENT_VALUE =
            trace(text -> TRACE_PARENT.matcher(text).matches());

    static final Shape TRACE_LIST =
            trace(text -> Pattern.compile(",").splitAsStream(text).allMatch(TRACE_ENTRY.asMatchPredicate()));

    private MetaKeys() {}

    private static Shape keys(Mismatch.Kind kind, Predicate<String> fits, String problem) {
        return (place, inspection) -> place.value().fieldNames().forEachRemaining(key -> {
            if (!fits.test(key)) {
                inspection.add(kind, place.member(key), problem);
            }
        });
    }

    private static Shape trace(Predicate<String> fits) {
        return (place, inspection) -> {
            if (!place.value().isTextual() || !fits.test(place.value().asText())) {
                inspection.add(
                        Mismatch.Kind.FORMAT,
                        place,
                        "is " + Json.describe(place.value()) + ", which is not in its W3C format.");
            }
        };
    }

    private static boolean hasPlainName(String key) {
        return PLAIN_NAME.matcher(key.substring(key.indexOf('/') + 1)).matches();
    }

    private static boolean isWellFormed(String key) {
        int slash = key.indexOf('/');
        return NAME.matcher(key.substring(slash + 1)).matches()
                && (slash < 0
                        || Stream.of(key.substring(0, slash).split("\\.", -1)).allMatch(LABEL.asMatchPredicate()));
    }
}
