package dev.mcpconformance.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Excerpts;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A schema within a schema.
 *
 * @param isProperty whether the way to it from the root passes through {@code properties} alone
 */
public record Subschema(String pointer, JsonNode schema, boolean isProperty) {
    private static final int DEEPEST = 64;
    private static final Set<String> BY_NAME =
            Set.of("properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies");
    private static final Set<String> IN_PLACE = Set.of(
            "items",
            "prefixItems",
            "additionalItems",
            "unevaluatedItems",
            "contains",
            "additionalProperties",
            "unevaluatedProperties",
            "propertyNames",
            "allOf",
            "anyOf",
            "oneOf",
            "not",
            "if",
            "then",
            "else");

    /** Visits the root and all below it, and no data such as a default that only looks like a schema. */
    public static void walk(JsonNode root, Consumer<Subschema> visitor) {
        new Subschema("", root, false).walk(visitor, 0);
    }

    /** The keywords on the way to it from the root, without the names and indexes between them. */
    public Set<String> keywordsAbove() {
        Set<String> keywords = new HashSet<>();
        boolean isName = false;
        for (String step : pointer.split("/", -1)) {
            if (!isName && (BY_NAME.contains(step) || IN_PLACE.contains(step))) {
                keywords.add(step);
            }
            isName = !isName && BY_NAME.contains(step);
        }
        return keywords;
    }

    private void walk(Consumer<Subschema> visitor, int depth) {
        if (!schema.isObject() || depth > DEEPEST) {
            return;
        }
        visitor.accept(this);
        for (Map.Entry<String, JsonNode> member : schema.properties()) {
            String keyword = member.getKey();
            JsonNode value = member.getValue();
            String at = pointer + "/" + keyword;
            if (BY_NAME.contains(keyword)) {
                boolean direct = keyword.equals("properties") && (isProperty || depth == 0);
                value.properties()
                        .forEach(named -> new Subschema(at + "/" + escaped(named.getKey()), named.getValue(), direct)
                                .walk(visitor, depth + 1));
            } else if (IN_PLACE.contains(keyword)) {
                new Subschema(at, value, false).walk(visitor, depth + 1);
                for (int index = 0; value.isArray() && index < value.size(); index++) {
                    new Subschema(at + "/" + index, value.path(index), false).walk(visitor, depth + 1);
                }
            }
        }
    }

    static String escaped(String name) {
        return Excerpts.cut(name, 200).replace("~", "~0").replace("/", "~1");
    }
}
