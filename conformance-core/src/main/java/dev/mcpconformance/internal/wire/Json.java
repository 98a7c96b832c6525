package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Builds and writes JSON trees, with each number as it was read. */
public final class Json {
    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    /** An object from a literal in the kit's own source. */
    public static ObjectNode object(String literal) {
        return (ObjectNode) JsonReader.DEFAULT.tryRead(literal).orElseThrow();
    }

    /** The node type that Jackson would choose, so that equal integers are equal nodes. */
    public static JsonNode integer(BigInteger value) {
        if (value.bitLength() < Integer.SIZE) {
            return IntNode.valueOf(value.intValue());
        }
        return value.bitLength() < Long.SIZE ? LongNode.valueOf(value.longValue()) : BigIntegerNode.valueOf(value);
    }

    public static Stream<JsonNode> elements(JsonNode node) {
        return node.isArray() ? StreamSupport.stream(node.spliterator(), false) : Stream.empty();
    }

    /** Every value in it that is neither an object nor an array. */
    public static Stream<JsonNode> leaves(JsonNode node) {
        return node.isContainerNode()
                ? StreamSupport.stream(node.spliterator(), false).flatMap(Json::leaves)
                : Stream.of(node);
    }

    /** A copy in which each string is replaced. The names of members stay. */
    public static JsonNode mapStrings(JsonNode json, Function<String, JsonNode> change) {
        if (json.isArray()) {
            return array().addAll(
                            elements(json).map(item -> mapStrings(item, change)).toList());
        }
        if (json.isObject()) {
            ObjectNode mapped = object();
            json.properties().forEach(member -> mapped.set(member.getKey(), mapStrings(member.getValue(), change)));
            return mapped;
        }
        return json.isTextual() ? change.apply(json.asText()) : json;
    }

    /** Equality as JSON Schema has it, where 1 is 1.0. */
    public static boolean areEqual(JsonNode one, JsonNode other) {
        return one.equals(
                (a, b) -> a.isNumber() && b.isNumber()
                        ? a.decimalValue().compareTo(b.decimalValue())
                        : a.equals(b) ? 0 : 1,
                other);
    }

    /** True for {@code 3} and, as in JSON Schema, for {@code 3.0}. */
    public static boolean isWhole(JsonNode node) {
        return node.isIntegralNumber()
                || (node.isNumber() && node.decimalValue().stripTrailingZeros().scale() <= 0);
    }

    /** Changes the tree in place. An id stays whole, since it is evidence. */
    static void cutStrings(JsonNode node, int characters) {
        if (node instanceof ObjectNode object) {
            object.properties().stream()
                    .filter(member -> member.getValue().isTextual()
                            && member.getValue().asText().length() > characters
                            && !member.getKey().equals("id"))
                    .forEach(member -> member.setValue(
                            TextNode.valueOf(Excerpts.cut(member.getValue().asText(), characters))));
        }
        node.forEach(child -> cutStrings(child, characters));
    }

    public static String quote(String text) {
        return appendQuoted(new StringBuilder(), text).toString();
    }

    private static StringBuilder appendQuoted(StringBuilder out, String text) {
        // The encoder appends a character at a time, which is slow for a request of a mebibyte.
        int plain = 0;
        while (plain < text.length() && !needsEscape(text.charAt(plain))) {
            plain++;
        }
        out.append('"').append(text.substring(0, plain));
        JsonStringEncoder.getInstance().quoteAsString(text.substring(plain), out);
        return out.append('"');
    }

    private static boolean needsEscape(char character) {
        return character < ' ' || character == '"' || character == '\\';
    }

    public static String write(JsonNode node) {
        return append(new StringBuilder(), node).toString();
    }

    private static StringBuilder append(StringBuilder out, JsonNode node) {
        if (!node.isContainerNode()) {
            return node.isTextual() ? appendQuoted(out, node.asText()) : out.append(node.asText());
        }
        out.append(node.isArray() ? '[' : '{');
        String separator = "";
        Iterator<String> names = node.fieldNames();
        for (JsonNode child : node) {
            out.append(separator);
            separator = ",";
            if (node.isObject()) {
                appendQuoted(out, names.next()).append(':');
            }
            append(out, child);
        }
        return out.append(node.isArray() ? ']' : '}');
    }

    /** Names a value for a sentence: {@code the string "2"}, {@code null}, {@code an array}. */
    public static String describe(JsonNode node) {
        return switch (node.getNodeType()) {
            case MISSING -> "missing";
            case STRING -> "the string " + Excerpts.of(node);
            case NUMBER -> "the number " + Excerpts.of(node);
            case ARRAY -> "an array";
            case OBJECT -> "an object";
            default -> node.asText();
        };
    }
}
