package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.stream.Stream;

/**
 * Unfolds the references and unions of an input schema into plain schemas of one type each. It follows only references
 * within that schema, and only so many.
 */
final class Alternatives {
    private static final int MOST = 16;
    private static final int MOST_STEPS = 64;

    private final JsonNode root;
    private int steps;

    private Alternatives(JsonNode root) {
        this.root = root;
    }

    /** There is at least one. */
    static List<ObjectNode> of(JsonNode schema, JsonNode root) {
        List<ObjectNode> all = new Alternatives(root)
                .unfold(merged(Json.object(), schema))
                .limit(MOST)
                .toList();
        return all.isEmpty() ? List.of(Json.object()) : all;
    }

    /** The first that is not null, if there is one. */
    static ObjectNode first(JsonNode schema, JsonNode root) {
        List<ObjectNode> all = of(schema, root);
        return all.stream()
                .filter(plain -> !typeOf(plain).equals("null"))
                .findFirst()
                .orElse(all.get(0));
    }

    /** A schema that names no type gets one that it allows. */
    static String typeOf(JsonNode plain) {
        if (plain.has("type")) {
            return plain.path("type").asText();
        }
        if (plain.has("properties") || plain.has("required")) {
            return "object";
        }
        return plain.has("items") ? "array" : "string";
    }

    private Stream<ObjectNode> unfold(ObjectNode schema) {
        if (steps++ > MOST_STEPS) {
            return Stream.empty();
        }
        String reference = schema.path("$ref").asText();
        if (reference.equals("#") || reference.startsWith("#/")) {
            return unfold(merged(root.at(reference.substring(1)), without(schema, "$ref")));
        }
        if (schema.has("allOf")) {
            List<ObjectNode> joined = List.of(without(schema, "allOf"));
            for (JsonNode part : schema.path("allOf")) {
                List<ObjectNode> ofPart =
                        unfold(merged(Json.object(), part)).limit(MOST).toList();
                joined = joined.stream()
                        .flatMap(rest -> ofPart.stream().map(plain -> merged(plain, rest)))
                        .limit(MOST)
                        .toList();
            }
            return joined.stream().flatMap(this::unfold);
        }
        for (String union : List.of("anyOf", "oneOf")) {
            if (schema.has(union)) {
                return Json.elements(schema.path(union))
                        .flatMap(branch -> unfold(merged(without(schema, union), branch)));
            }
        }
        return schema.path("type").isArray()
                ? Json.elements(schema.path("type"))
                        .map(type -> without(schema, "type").set("type", type))
                : Stream.of(schema);
    }

    /** A copy that shares its members with the schema. */
    static ObjectNode without(JsonNode schema, String keyword) {
        return merged(Json.object(), schema).without(keyword);
    }

    /** The keywords of the second win, and the members of both are kept. */
    private static ObjectNode merged(JsonNode first, JsonNode second) {
        ObjectNode both = Json.object();
        Stream.of(first, second)
                .flatMap(schema -> schema.properties().stream())
                .forEach(keyword -> both.set(keyword.getKey(), keyword.getValue()));
        if (first.path("properties") instanceof ObjectNode some
                && second.path("properties") instanceof ObjectNode more) {
            both.putObject("properties").<ObjectNode>setAll(some).setAll(more);
        }
        if (first.has("required") && second.has("required")) {
            both.putArray("required")
                    .addAll(Stream.of(first, second)
                            .flatMap(schema -> Json.elements(schema.path("required")))
                            .toList());
        }
        return both;
    }
}
