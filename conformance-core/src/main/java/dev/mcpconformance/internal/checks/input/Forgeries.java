package dev.mcpconformance.internal.checks.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Changes a requestState as a client could that looks inside it. */
final class Forgeries {
    private static final int LONGEST = 16 << 10;
    private static final Pattern BASE64 = Pattern.compile("[\\w+/-]{8,}+={0,2}");
    private static final Pattern STRING_VALUE =
            Pattern.compile("(?<=[:\\[,])\\s*+\"(?:[^\"\\\\]++|\\\\.)*+\"(?!\\s*+:)");

    private Forgeries() {}

    /** The state with this word for one of its strings, for each string that can be read in it. */
    static Stream<String> of(String state, String word) {
        if (state.length() > LONGEST) {
            return Stream.empty();
        }
        return Stream.concat(
                inJson(state, word),
                BASE64.matcher(state)
                        .results()
                        .flatMap(part -> decoded(part.group()).stream()
                                .flatMap(text -> inJson(text, word))
                                .map(forged -> state.substring(0, part.start())
                                        + encodedLike(part.group(), forged)
                                        + state.substring(part.end()))));
    }

    private static Stream<String> inJson(String text, String word) {
        return JsonReader.DEFAULT.tryRead(text).filter(JsonNode::isContainerNode).stream()
                .flatMap(json -> STRING_VALUE.matcher(text).results())
                .map(value -> text.substring(0, value.start()) + Json.quote(word) + text.substring(value.end()));
    }

    private static Optional<String> decoded(String part) {
        try {
            return Optional.of(new String(
                    Base64.getUrlDecoder().decode(part.replace('+', '-').replace('/', '_')), UTF_8));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    private static String encodedLike(String part, String text) {
        Base64.Encoder encoder =
                part.contains("+") || part.contains("/") ? Base64.getEncoder() : Base64.getUrlEncoder();
        return (part.length() % 4 == 0 ? encoder : encoder.withoutPadding()).encodeToString(text.getBytes(UTF_8));
    }
}
