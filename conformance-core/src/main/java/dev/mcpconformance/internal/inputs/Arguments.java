package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.wire.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Map;
import java.util.stream.Stream;

/** Derives small, valid arguments from a tool's input schema. It follows only references within that schema. */
public final class Arguments {
    private static final int DEEPEST = 6;
    private static final int MOST_VALUES = 500;
    private static final MathContext WITHOUT_BINARY_NOISE = new MathContext(15);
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
        return arguments.object(arguments.resolved(schema), 0);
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

    private JsonNode resolved(JsonNode schema) {
        JsonNode target = schema;
        for (int hops = 0; hops < DEEPEST; hops++) {
            String reference = target.path("$ref").asText();
            JsonNode branch = Stream.of("allOf", "anyOf", "oneOf")
                    .map(target::path)
                    .flatMap(Json::elements)
                    .filter(option -> !option.path("type").asText().equals("null"))
                    .findFirst()
                    .orElse(null);
            if (reference.equals("#") || reference.startsWith("#/")) {
                target = root.at(reference.substring(1));
            } else if (branch != null && !target.has("type") && !target.has("default")) {
                target = branch;
            } else {
                break;
            }
        }
        return target;
    }

    private JsonNode value(JsonNode declared, int depth) {
        JsonNode schema = resolved(declared);
        if (depth > DEEPEST || values++ > MOST_VALUES) {
            return NullNode.getInstance();
        }
        if (schema.has("const")) {
            return schema.path("const");
        }
        if (schema.hasNonNull("default")) {
            return schema.path("default");
        }
        if (schema.path("enum").isArray() && !schema.path("enum").isEmpty()) {
            return schema.path("enum").path(variant % schema.path("enum").size());
        }
        return switch (type(schema)) {
            case "object" -> object(schema, depth);
            case "array" -> array(schema, depth);
            case "integer" -> number(schema, true);
            case "number" -> number(schema, false);
            case "boolean" -> BooleanNode.FALSE;
            case "null" -> NullNode.getInstance();
            default -> string(schema);
        };
    }

    private static String type(JsonNode schema) {
        JsonNode type = schema.path("type");
        if (type.isArray()) {
            return Json.elements(type)
                    .map(JsonNode::asText)
                    .filter(name -> !name.equals("null"))
                    .findFirst()
                    .orElse("null");
        }
        return type.asText(schema.has("properties") ? "object" : "string");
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
                Math.max(schema.path("minItems").asInt(), 1),
                Math.min(schema.path("maxItems").asInt(LONGEST_ARRAY), LONGEST_ARRAY));
        int ownVariant = variant;
        String ownText = text;
        for (int i = 0; i < length; i++) {
            if (i > 0 && schema.path("uniqueItems").asBoolean()) {
                variant = ownVariant + i;
                text = i + ownText;
            }
            array.add(value(
                    schema.path("prefixItems").has(i)
                            ? schema.path("prefixItems").path(i)
                            : schema.path("items"),
                    depth + 1));
        }
        variant = ownVariant;
        text = ownText;
        return array;
    }

    private JsonNode number(JsonNode schema, boolean whole) {
        double multipleOf = schema.path("multipleOf").asDouble(1);
        double step = multipleOf > 0 && Double.isFinite(multipleOf) && (!whole || multipleOf == Math.rint(multipleOf))
                ? multipleOf
                : 1;
        double above = exclusiveBound(schema, "exclusiveMinimum", "minimum", -Double.MAX_VALUE);
        double below = exclusiveBound(schema, "exclusiveMaximum", "maximum", Double.MAX_VALUE);
        double lowest =
                Math.max(Math.ceil(bound(schema, "minimum", -Double.MAX_VALUE) / step), Math.floor(above / step) + 1);
        double highest =
                Math.min(Math.floor(bound(schema, "maximum", Double.MAX_VALUE) / step), Math.ceil(below / step) - 1);
        double value = Math.min(Math.max(lowest, 1) + variant, highest) * step;
        if (lowest > highest && !whole) {
            value = (Math.max(above, bound(schema, "minimum", above))
                            + Math.min(below, bound(schema, "maximum", below)))
                    / 2;
        }
        return value == Math.rint(value) || !Double.isFinite(value)
                ? Json.integer(BigInteger.valueOf((long) value))
                : DoubleNode.valueOf(new BigDecimal(value, WITHOUT_BINARY_NOISE).doubleValue());
    }

    /** In draft 4 the exclusive keyword is a flag on the other. */
    private static double exclusiveBound(JsonNode schema, String exclusive, String inclusive, double otherwise) {
        return bound(schema, schema.path(exclusive).booleanValue() ? inclusive : exclusive, otherwise);
    }

    private static double bound(JsonNode schema, String keyword, double otherwise) {
        return schema.path(keyword).isNumber() ? schema.path(keyword).doubleValue() : otherwise;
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
