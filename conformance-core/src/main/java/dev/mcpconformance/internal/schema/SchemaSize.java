package dev.mcpconformance.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The size of a schema as compact JSON, for a host that keeps only some keywords and the definitions that are used. */
public final class SchemaSize {
    private static final int DEEPEST = 64;
    private static final Set<String> HOLD_SCHEMAS = Set.of("items", "additionalProperties", "anyOf", "oneOf", "allOf");
    private static final Set<String> DEFINITIONS = Set.of("$defs", "definitions");

    private final Set<String> kept;
    private final Set<String> references = new HashSet<>();
    private final Deque<String> unmeasured = new ArrayDeque<>();

    private SchemaSize(Set<String> kept) {
        this.kept = kept;
    }

    /** It errs on the low side: a character counts as one byte, and an escape as none. */
    public static long atLeast(JsonNode root, Set<String> kept) {
        SchemaSize measure = new SchemaSize(kept);
        long size = measure.ofSchema(root, 0);
        while (!measure.unmeasured.isEmpty()) {
            String[] steps = measure.unmeasured.remove().split("/", -1);
            if (steps.length == 3
                    && steps[0].equals("#")
                    && DEFINITIONS.contains(steps[1])
                    && kept.contains(steps[1])) {
                size += measure.ofSchema(root.path(steps[1]).path(steps[2]), 0);
            }
        }
        return size;
    }

    private long ofSchema(JsonNode schema, int depth) {
        if (!schema.isContainerNode() || depth > DEEPEST) {
            return 0;
        }
        long size = 1;
        if (schema.isArray()) {
            for (JsonNode branch : schema) {
                size += ofSchema(branch, depth + 1) + 1;
            }
            return size;
        }
        String reference = schema.path("$ref").textValue();
        if (reference != null && references.add(reference)) {
            unmeasured.add(reference);
        }
        boolean saysMore = false;
        for (Map.Entry<String, JsonNode> member : schema.properties()) {
            String keyword = member.getKey();
            if (kept.contains(keyword) && !DEFINITIONS.contains(keyword)) {
                size += ofName(keyword) + ofValue(keyword, member.getValue(), depth + 1);
                saysMore |= !keyword.equals("description");
            }
        }
        // A schema with a description alone may be emptied.
        return saysMore ? size : 2;
    }

    private long ofValue(String keyword, JsonNode value, int depth) {
        if (HOLD_SCHEMAS.contains(keyword)) {
            return ofSchema(value, depth);
        }
        long size = 1;
        if (keyword.equals("properties")) {
            for (Map.Entry<String, JsonNode> property : value.properties()) {
                size += ofName(property.getKey()) + ofSchema(property.getValue(), depth);
            }
        } else if (value.isArray()) {
            for (JsonNode element : value) {
                size += ofScalar(element) + 1;
            }
        } else {
            size = ofScalar(value);
        }
        return size;
    }

    /** With its quotes, its colon, and the comma or brace after its value. */
    private static int ofName(String name) {
        return name.length() + 4;
    }

    private static int ofScalar(JsonNode value) {
        return value.isTextual() ? value.asText().length() + 2 : 1;
    }
}
