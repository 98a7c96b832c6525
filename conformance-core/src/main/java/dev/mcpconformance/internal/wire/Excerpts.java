package dev.mcpconformance.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shortens frames for people. JSON loses its depth first, and never what a reader came for. */
public final class Excerpts {
    private static final int WIDTH = 200;
    static final int STRING_WIDTH = 80;

    private static final List<JsonPointer> ESSENTIALS = pointers(
            "/jsonrpc",
            "/id",
            "/method",
            "/params/name",
            "/params/uri",
            "/result",
            "/error",
            "/error/code",
            "/error/message");
    private static final List<JsonPointer> OF_A_TOOL_ERROR = pointers("/result/isError", "/result/content/0/text");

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
        return of(json, "");
    }

    /** With all in sight that the cause speaks of. */
    public static String of(JsonNode json, String cause) {
        return widened(new Outline(json), json, cause);
    }

    /** A message also keeps its id, what it asks for and the words of its error. */
    static String of(Frame frame, String cause) {
        byte[] bytes = frame.bytes();
        if (!frame.isJson() || bytes.length <= WIDTH) {
            return cut(new String(bytes, 0, Math.min(bytes.length, 4 * WIDTH + 4), UTF_8), WIDTH);
        }
        JsonNode json = frame.json();
        Outline outline = new Outline(json);
        boolean isToolError = json.at("/result/isError").asBoolean();
        Stream.concat(ESSENTIALS.stream(), isToolError ? OF_A_TOOL_ERROR.stream() : Stream.empty())
                .filter(place -> !json.at(place).isMissingNode())
                .forEach(outline::reveal);
        return (frame.has(Flaw.BYTE_ORDER_MARK) ? "\uFEFF" : "") + widened(outline, json, cause);
    }

    private static String widened(Outline outline, JsonNode json, String cause) {
        List<JsonPointer> mentioned = cause.isEmpty() ? List.of() : Mentions.in(json, cause);
        mentioned.forEach(place -> outline.reveal(place).widenTo(WIDTH / mentioned.size()));
        outline.widenTo(WIDTH);
        return outline.toString();
    }

    private static List<JsonPointer> pointers(String... places) {
        return Stream.of(places).map(JsonPointer::compile).toList();
    }

    public static String cut(String text, int characters) {
        if (text.length() <= characters) {
            return text;
        }
        int end = Character.isHighSurrogate(text.charAt(characters - 1)) ? characters - 1 : characters;
        return text.substring(0, end) + "…";
    }
}
