package dev.mcpconformance.internal.calls;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.wire.Json;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** <code>${name}</code> in the strings of an entry. <code>$${</code> stands for a plain <code>${</code>. */
public final class References {
    /** Starts the name of an environment variable. */
    static final String ENVIRONMENT = "env:";

    private static final Pattern REFERENCE_OR_ESCAPE = Pattern.compile("\\$\\$\\{|\\$\\{([^{}]*+)}");

    private References() {}

    static Stream<String> in(JsonNode json) {
        return Json.leaves(json)
                .filter(JsonNode::isTextual)
                .flatMap(text -> REFERENCE_OR_ESCAPE.matcher(text.asText()).results())
                .flatMap(found -> Stream.ofNullable(found.group(1)));
    }

    /** A string that is only a reference takes the value with its type. */
    public static JsonNode fill(JsonNode json, Function<String, JsonNode> values) {
        return Json.mapStrings(json, text -> {
            Matcher whole = REFERENCE_OR_ESCAPE.matcher(text);
            return whole.matches() && whole.group(1) != null
                    ? values.apply(whole.group(1))
                    : TextNode.valueOf(fill(text, values));
        });
    }

    public static String fill(String text, Function<String, JsonNode> values) {
        return REFERENCE_OR_ESCAPE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(textOf(found, values)));
    }

    /** For a prompt's arguments, which are all strings. */
    public static JsonNode fillAsText(JsonNode json, Function<String, JsonNode> values) {
        return Json.mapStrings(json, text -> TextNode.valueOf(fill(text, values)));
    }

    /** The value as a file must have it, so that none of its text is taken for a reference. */
    public static JsonNode escape(JsonNode json) {
        return Json.mapStrings(json, text -> TextNode.valueOf(text.replace("${", "$${")));
    }

    private static String textOf(MatchResult found, Function<String, JsonNode> values) {
        if (found.group(1) == null) {
            return "${";
        }
        JsonNode value = values.apply(found.group(1));
        return value.isTextual() ? value.asText() : Json.write(value);
    }
}
