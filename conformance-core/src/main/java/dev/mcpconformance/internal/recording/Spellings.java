package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.ShellWords;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways in which programs write a value. */
public final class Spellings {
    private static final int SHORTEST_IN_BASE64 = 8;

    private Spellings() {}

    /** As it is, and escaped for JSON, a URL, HTML, a string literal or a shell. */
    public static Stream<String> of(String value) {
        if (value.chars().allMatch(c -> c < 0x80 && (Character.isLetterOrDigit(c) || c == '-' || c == '_'))) {
            return Stream.of(value);
        }
        Stream<String> quoted = Stream.of(
                value, ShellWords.escape(value), value.replace("\\", "\\\\").replace("'", "\\'"));
        // A tool's result often holds JSON in a string, which escapes it twice.
        Stream<String> json = inJson(value).flatMap(once -> Stream.of(once, escaped(once)));
        return Stream.of(quoted, json, inUrl(value), inHtml(value))
                .flatMap(spellings -> spellings)
                .distinct();
    }

    /** The part of any Base64 text that this value alone decides, for each of the three offsets that it may have. */
    public static Stream<String> inBase64(String value) {
        if (value.length() < SHORTEST_IN_BASE64) {
            return Stream.empty();
        }
        return IntStream.range(0, 3).mapToObj(offset -> {
            byte[] bytes = (" ".repeat(offset) + value).getBytes(UTF_8);
            return Base64.getEncoder().encodeToString(bytes).substring((offset * 8 + 5) / 6, bytes.length * 8 / 6);
        });
    }

    /** As JavaScript, PHP, Python, Go and .NET write it. */
    private static Stream<String> inJson(String value) {
        String least = escaped(value);
        String ascii = withUnicodeEscapes(least, c -> c > '~', HexFormat.of());
        return Stream.of(
                least,
                least.replace("/", "\\/"),
                ascii,
                ascii.replace("/", "\\/"),
                withUnicodeEscapes(least, c -> "<>&".indexOf(c) >= 0, HexFormat.of()),
                withUnicodeEscapes(
                        least.replace("\\\"", "\""),
                        c -> c > '~' || "<>&'+`\"".indexOf(c) >= 0,
                        HexFormat.of().withUpperCase()));
    }

    private static String escaped(String text) {
        String quoted = Json.quote(text);
        return quoted.substring(1, quoted.length() - 1);
    }

    private static String withUnicodeEscapes(String text, IntPredicate escapes, HexFormat hex) {
        return text.chars()
                .mapToObj(c -> escapes.test(c) ? "\\u" + hex.toHexDigits((char) c) : String.valueOf((char) c))
                .collect(Collectors.joining());
    }

    /** As a form, as RFC 3986 has it, with its slashes kept, and as {@code encodeURIComponent} does. */
    private static Stream<String> inUrl(String value) {
        String form = URLEncoder.encode(value, UTF_8);
        String component = form.replace("+", "%20").replace("%7E", "~");
        String strict = component.replace("*", "%2A");
        return Stream.of(
                form,
                strict,
                strict.replace("%2F", "/"),
                component
                        .replace("%21", "!")
                        .replace("%27", "'")
                        .replace("%28", "(")
                        .replace("%29", ")"));
    }

    private static Stream<String> inHtml(String value) {
        String escaped = value.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
        return Stream.of(escaped.replace("'", "&#39;"), escaped.replace("'", "&#x27;"));
    }
}
