package dev.mcpconformance.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Shortens frames for people. JSON loses its depth first, so that the id stays in sight wherever it stands. */
public final class Excerpts {
    private static final int WIDTH = 200;
    private static final int STRING_WIDTH = 80;

    private Excerpts() {}

    public static String of(JsonNode json) {
        for (int depth = 5; depth > 1; depth--) {
            String text = Json.write(json, depth, 6, STRING_WIDTH);
            if (text.length() <= WIDTH) {
                return text;
            }
        }
        return Json.write(json, 1, 8, STRING_WIDTH);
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
