package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.wire.Json;
import java.util.Map;

/** Derives small, valid arguments from a tool's input schema. It follows only references within that schema. */
public final class Arguments {
    /** The word that stands wherever any string will do. */
    public static final String TEXT = "example";

    private static final int DEEPEST = 6;
    private static final int MOST_VALUES = 500;

    private static final int LONGEST_ARRAY = 100;
    private static final int LONGEST_STRING = 1024;
    private static final Map<String, String> FORMATS = Map.ofEntries(
            Map.entry("date-time", "2025-01-02T03:04:05Z"),
            Map.entry("date", "2025-01-02"),
            Map.entry("time", "03:04:05Z"),
            Map.entry("duration", "PT1S"),
            Map.entry("email", "someone@example.invalid"),
            Map.entry("hostname", "example.invalid"),
            Map.entry("ipv4", "127.0.0.1"),
            Map.entry("ipv6", "::1"),
            Map.entry("uri", "https://example.invalid/"),
            Map.entry("uuid", "00000000-0000-4000-8000-000000000000"),
            Map.entry("url", "https://example.invalid/"),
            Map.entry("iri", "https://example.invalid/"),
            Map.entry("idn-email", "someone@example.invalid"),
            Map.entry("json-pointer", "/a"),
            Map.entry("relative-json-pointer", "0"),
            Map.entry("byte", "YQ=="));

    private final JsonNode root;
    private String text;
    private int variant;
    private int values;

    private Arguments(JsonNode root, String text, int variant) {
        this.root = root;
        this.text = text;
        this.variant = variant;
    }

    /** Only what the schema requires. */
    public static JsonNode required(JsonNode schema, String text, int variant) {
        Arguments arguments = new Arguments(schema, text, variant);
        return arguments.object(Alternatives.first(schema, schema), 0);
    }

    /** For one part of the schema {@code root}. */
    static JsonNode valueOf(JsonNode part, JsonNode root, String text, int variant) {
        return new Arguments(root, text, variant).value(part, 1);
    }

    /** Before draft 2020-12, the schemas of a tuple stand under {@code items}. */
    static JsonNode schemaOfItem(JsonNode array, int index) {
        JsonNode tuple = array.path(array.path("items").isArray() ? "items" : "prefixItems");
        return tuple.has(index) ? tuple.path(index) : array.path("items");
    }

    /** Later variants also fill in optional free text, so that two calls can be told apart. */
    public static JsonNode varied(JsonNode schema, String marker, int variant) {
        ObjectNode arguments = (ObjectNode) required(schema, marker, variant);
        if (variant > 0 && arguments.isEmpty()) {
            schema.path("properties").properties().stream()
                    .filter(property ->
                            property.getValue().path("type").asText().equals("string"))
                    .findFirst()
                    .ifPresent(property -> arguments.set(
                            property.getKey(), new Arguments(schema, marker, variant).value(property.getValue(), 1)));
        }
        return arguments;
    }

    private JsonNode value(JsonNode declared, int depth) {
        if (depth > DEEPEST || values++ > MOST_VALUES) {
            return NullNode.getInstance();
        }
        JsonNode schema = Alternatives.first(declared, root);
        if (schema.has("const")) {
            return schema.path("const");
        }
        if (schema.hasNonNull("default")) {
            return schema.path("default");
        }
        if (schema.path("enum").isArray() && !schema.path("enum").isEmpty()) {
            return schema.path("enum").path(variant % schema.path("enum").size());
        }
        return switch (Alternatives.typeOf(schema)) {
            case "object" -> object(schema, depth);
            case "array" -> array(schema, depth);
            case "integer", "number" -> new Bounds(schema).usual(variant);
            case "boolean" -> BooleanNode.FALSE;
            case "null" -> NullNode.getInstance();
            default -> string(schema);
        };
    }

    private ObjectNode object(JsonNode schema, int depth) {
        ObjectNode object = Json.object();
        Json.elements(schema.path("required"))
                .map(JsonNode::asText)
                .forEach(
                        name -> object.set(name, value(schema.path("properties").path(name), depth + 1)));
        return object;
    }

    private JsonNode array(JsonNode schema, int depth) {
        ArrayNode array = Json.array();
        int length = Math.min(
                Math.max(
                        schema.path("minItems").asInt(),
                        Math.max(1, schema.path("prefixItems").size())),
                Math.min(schema.path("maxItems").asInt(LONGEST_ARRAY), LONGEST_ARRAY));
        int ownVariant = variant;
        String ownText = text;
        for (int i = 0; i < length; i++) {
            if (i > 0 && schema.path("uniqueItems").asBoolean()) {
                variant = ownVariant + i;
                text = i + ownText;
            }
            array.add(value(schemaOfItem(schema, i), depth + 1));
        }
        variant = ownVariant;
        text = ownText;
        return array;
    }

    private JsonNode string(JsonNode schema) {
        JsonNode example = schema.path("examples").path(0);
        if (example.isTextual() && (schema.has("pattern") || schema.has("format"))) {
            return example;
        }
        String formatted = FORMATS.get(schema.path("format").asText());
        if (formatted != null) {
            return TextNode.valueOf(formatted);
        }
        int shortest = Math.min(schema.path("minLength").asInt(), LONGEST_STRING);
        String padded = text + "x".repeat(Math.max(0, shortest - text.length()));
        return TextNode.valueOf(padded.substring(
                0,
                Math.max(0, Math.min(padded.length(), schema.path("maxLength").asInt(LONGEST_STRING)))));
    }
}
