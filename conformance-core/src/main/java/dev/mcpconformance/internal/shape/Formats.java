package dev.mcpconformance.internal.shape;

import static dev.mcpconformance.internal.shape.Mismatch.Kind.DOUBTFUL_FORMAT;
import static dev.mcpconformance.internal.shape.Mismatch.Kind.FORMAT;

import dev.mcpconformance.internal.wire.Excerpts;
import java.net.URI;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Strings with a syntax of their own. Every pattern here runs in linear time and constant stack. */
final class Formats {
    private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*+:");
    private static final Pattern STANDARD_SCHEME = Pattern.compile("(?i)(https?|file|git|data):");
    private static final Pattern NOT_IN_A_URI = Pattern.compile("[\\x00-\\x20\"<>\\\\^`{|}\\x7F]|%(?!\\p{XDigit}{2})");
    private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}");
    private static final Pattern NO_HOST = Pattern.compile("(?i)https?:(?!//[^/?#\\s]++(?!\\s))");
    private static final Pattern DATE_AND_TIME =
            Pattern.compile("(?i)\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d++)?(Z|[+-]\\d\\d:?\\d\\d)");
    private static final Pattern EXPRESSION = Pattern.compile("\\{[^{}]++}");
    private static final Pattern ODD_EXPRESSION = Pattern.compile("\\{(?![+#./;?&]?+[\\w%.,:*]++})");
    private static final Pattern MEDIA_TYPE_START = Pattern.compile("[\\w!#$&^.+-]++/[\\w!#$&^.+-]++\\s*+(;|$)");

    static final Shape BASE64 = text(
            FORMAT,
            Formats::isBase64,
            "is not base64. Encode the bytes in the standard alphabet, with no data: prefix.");

    static final Shape MEDIA_TYPE =
            text(FORMAT, type -> MEDIA_TYPE_START.matcher(type).lookingAt(), "is not a MIME type such as image/png.");

    static final Shape URI = text(
            FORMAT,
            Formats::hasScheme,
            "is not a URI, since it does not start with a scheme such as https: or notes:.");

    static final Shape URL = text(
            FORMAT,
            url -> hasScheme(url) && !NO_HOST.matcher(url).lookingAt(),
            "is not a whole URL, so a client cannot open it. Give it a scheme and a host.");
    static final Shape TIMESTAMP = text(
            FORMAT,
            time -> DATE_AND_TIME.matcher(time).matches(),
            "is not a timestamp of RFC 3339, such as 2025-01-02T03:04:05Z.");
    static final Shape URI_TEMPLATE = Shape.chosen(template -> hasPairedBraces(template.asText())
            ? text(
                    DOUBTFUL_FORMAT,
                    text -> !ODD_EXPRESSION.matcher(text).find(),
                    "has a variable name that RFC 6570 does not allow. Keep to letters, digits and underscores.")
            : text(FORMAT, text -> false, "is not an RFC 6570 template: a brace is unpaired, or a pair is empty."));

    /** RFC 3986 is a MUST for custom schemes only, and many parsers take characters beyond ASCII. */
    static final Shape RESOURCE_URI = Shape.chosen(uri -> {
        if (!hasScheme(uri.asText())) {
            return URI;
        }
        String problem = "has a character that RFC 3986 does not allow. Percent-encode it.";
        if (NOT_IN_A_URI.matcher(uri.asText()).find()) {
            return text(
                    STANDARD_SCHEME.matcher(uri.asText()).lookingAt() ? DOUBTFUL_FORMAT : FORMAT,
                    text -> false,
                    problem);
        }
        return text(DOUBTFUL_FORMAT, text -> !NOT_ASCII.matcher(text).find(), problem);
    });

    private Formats() {}

    /** Judges strings alone, and leaves other values to the shape that it is joined with. */
    private static Shape text(Mismatch.Kind kind, Predicate<String> fits, String problem) {
        return (place, inspection) -> {
            if (place.value().isTextual() && !fits.test(place.value().asText())) {
                inspection.add(kind, place, "(" + Excerpts.of(place.value()) + ") " + problem);
            }
        };
    }

    private static boolean hasScheme(String uri) {
        return SCHEME.matcher(uri).lookingAt();
    }

    private static boolean hasPairedBraces(String template) {
        return EXPRESSION.matcher(template).replaceAll("").chars().noneMatch(unit -> unit == '{' || unit == '}');
    }

    /** As lenient as a browser's atob, which takes line breaks and missing padding. It copies nothing, since a blob can be large. */
    private static boolean isBase64(String text) {
        int digits = 0;
        int padding = 0;
        for (int at = 0; at < text.length(); at++) {
            char unit = text.charAt(at);
            if (unit == '=') {
                padding++;
            } else if (padding == 0 && unit < 0x80 && (Character.isLetterOrDigit(unit) || unit == '+' || unit == '/')) {
                digits++;
            } else if (unit != '\r' && unit != '\n' && unit != ' ') {
                return false;
            }
        }
        return digits % 4 != 1 && (padding == 0 || (padding <= 2 && (digits + padding) % 4 == 0));
    }
}
