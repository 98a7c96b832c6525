package dev.mcpconformance.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shortens frames for people. JSON loses its depth first, so that the id stays in sight wherever it stands. */
public final class Excerpts {
    private static final int WIDTH = 200;
    private static final int STRING_WIDTH = 80;

    private static final int SESSION_ID_WIDTH = 12;
    private static final Pattern TELLING_HEADER =
            Pattern.compile("(?i)mcp-.*|origin|last-event-id|location|allow|retry-after|www-authenticate");

    private Excerpts() {}

    /** The method, the path and the headers that matter to MCP. Of the user's own headers it shows none. */
    public static String of(HttpRequest request) {
        boolean isForeign = request.purpose() == HttpRequest.Purpose.FOREIGN_DOCUMENT;
        return request.method() + " "
                + (isForeign ? Urls.originOf(request.uri()).toString() : "")
                + cut(request.uri().getRawPath(), STRING_WIDTH)
                + shown(request.headers(), TELLING_HEADER.asMatchPredicate());
    }

    public static String of(HttpResponse response) {
        return (response.status() == 0 ? "none" : Integer.toString(response.status()))
                + shown(
                        response.headers(),
                        TELLING_HEADER.asMatchPredicate().or(Headers.CONTENT_TYPE::equalsIgnoreCase));
    }

    /** The same, with a body that is no message. */
    public static String of(HttpResponse response, String body) {
        return (of(response) + "  " + ofBody(body)).strip();
    }

    private static String shown(Headers headers, Predicate<String> names) {
        return headers.fields().stream()
                .filter(field -> names.test(field.name()))
                .limit(8)
                .map(field -> "  " + field.name() + ": "
                        + cut(
                                field.value(),
                                field.name().equalsIgnoreCase(Headers.SESSION_ID) ? SESSION_ID_WIDTH : WIDTH))
                .collect(Collectors.joining());
    }

    /** A body that is no message, on one line. */
    public static String ofBody(String body) {
        return cut(body.strip().replaceAll("\\s+", " "), WIDTH);
    }

    public static String of(JsonNode json) {
        for (int depth = 5; depth > 1; depth--) {
            for (int innermostMembers : new int[] {6, 1}) {
                String text = Json.write(json, depth, level -> level == 1 ? innermostMembers : 6, STRING_WIDTH);
                if (text.length() <= WIDTH && (innermostMembers > 1 || depth > 2)) {
                    return text;
                }
            }
        }
        return Json.write(json, 1, level -> 8, STRING_WIDTH);
    }

    static String of(byte[] bytes, @Nullable JsonNode json) {
        if (json != null && bytes.length > WIDTH) {
            return of(json);
        }
        return cut(new String(bytes, 0, Math.min(bytes.length, 4 * WIDTH + 4), UTF_8), WIDTH);
    }

    public static String cut(String text, int characters) {
        if (text.length() <= characters) {
            return text;
        }
        int end = Character.isHighSurrogate(text.charAt(characters - 1)) ? characters - 1 : characters;
        return text.substring(0, end) + "…";
    }
}
