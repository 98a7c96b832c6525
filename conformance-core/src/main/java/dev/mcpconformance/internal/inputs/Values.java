package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The values that are worth trying in one place of a tool's arguments. They keep to declared bounds, and are small where there are none. */
final class Values {

    private static final int LONGEST_STRING = 8192;
    private static final int LONGEST_ARRAY = 100;
    private static final int SMALL_NUMBERS = 9;

    /** Each has a space, by which the rules know a URI that one of them has spoiled. */
    private static final List<String> STRINGS = List.of(
            "",
            "é 請 😀",
            "a \"b\" \\ 'c'\n<d> 100%",
            longText(1024),
            // A text that is cut at any length loses half of a character in one of these two.
            "a " + "😀".repeat(512),
            "an " + "😀".repeat(512));

    private final JsonNode root;
    private final List<ObjectNode> alternatives;

    Values(JsonNode root, JsonNode schema) {
        this.root = root;
        this.alternatives = Alternatives.of(schema, root);
    }

    List<ObjectNode> alternatives() {
        return alternatives;
    }

    /** The current value if it is of this alternative, and otherwise one that is. */
    JsonNode like(ObjectNode plain, JsonNode current) {
        boolean isOfIt = hasType(plain, current)
                && !(current.isArray() && current.isEmpty())
                && Json.elements(plain.path("required")).allMatch(name -> current.has(name.asText()))
                && plain.path("properties").properties().stream()
                        .filter(property -> property.getValue().has("const") && current.has(property.getKey()))
                        .allMatch(
                                property -> property.getValue().path("const").equals(current.path(property.getKey())));
        return isOfIt ? current : derived(plain, Arguments.TEXT, 0);
    }

    private JsonNode derived(JsonNode plain, String text, int variant) {
        return Arguments.valueOf(Alternatives.without(plain, "default"), root, text, variant);
    }

    JsonNode drawn(Random random) {
        String word = Long.toString(random.nextLong(1L << 40), Character.MAX_RADIX);
        return derived(alternatives.get(random.nextInt(alternatives.size())), word, random.nextInt(SMALL_NUMBERS));
    }

    /** A plain value of each alternative, and then its edges. */
    Stream<JsonNode> fitting(JsonNode current) {
        return alternatives.stream()
                .flatMap(plain -> Stream.concat(Stream.of(requiredOnly(plain, like(plain, current))), edgesOf(plain)));
    }

    private static JsonNode requiredOnly(JsonNode plain, JsonNode value) {
        return value instanceof ObjectNode object
                ? object.deepCopy()
                        .retain(Json.elements(plain.path("required"))
                                .map(JsonNode::asText)
                                .toList())
                : value;
    }

    private Stream<JsonNode> edgesOf(ObjectNode plain) {
        if (plain.has("const") || plain.has("enum")) {
            return plain.has("const") ? Stream.of(plain.path("const")) : Json.elements(plain.path("enum"));
        }
        return switch (Alternatives.typeOf(plain)) {
            case "boolean" -> Stream.of(BooleanNode.TRUE, BooleanNode.FALSE);
            case "integer", "number" -> new Bounds(plain).edges().stream();
            case "string" -> hasSyntax(plain) ? Stream.empty() : strings(plain);
            case "array" -> arrays(plain);
            default -> Stream.empty();
        };
    }

    private static Stream<JsonNode> strings(JsonNode plain) {
        int shortest = plain.path("minLength").asInt();
        int longest = plain.path("maxLength").asInt(Integer.MAX_VALUE);
        return Stream.concat(
                        STRINGS.stream(),
                        IntStream.of(shortest, longest)
                                .filter(length -> length >= 0 && length <= LONGEST_STRING)
                                .mapToObj(Values::longText))
                .filter(text -> text.codePointCount(0, text.length()) >= shortest && text.length() <= longest)
                .map(TextNode::valueOf);
    }

    private Stream<JsonNode> arrays(ObjectNode plain) {
        int fewest = plain.path("minItems").asInt();
        int most = plain.path("maxItems").asInt(Integer.MAX_VALUE);
        boolean isTuple = plain.has("prefixItems") || plain.path("items").isArray();
        Stream<JsonNode> nested = !isTuple && plain.path("items").isEmpty() && fewest <= 1 && most >= 1
                ? Stream.of(Json.array().add(Json.array().add(Json.array())))
                : Stream.empty();
        return Stream.concat(
                arraysOf(
                        plain,
                        IntStream.of(fewest, 2, most).filter(length -> !isTuple && length >= fewest && length <= most)),
                nested);
    }

    private Stream<JsonNode> arraysOf(ObjectNode plain, IntStream lengths) {
        return lengths.filter(length -> length >= 0 && length <= LONGEST_ARRAY)
                .mapToObj(length -> derived(
                        Alternatives.without(plain, "minItems")
                                .put("minItems", length)
                                .put("maxItems", length),
                        Arguments.TEXT,
                        0));
    }

    /** Nothing, null, a value of another type, and one past each bound. */
    Stream<JsonNode> misfitting(JsonNode current) {
        Stream<JsonNode> nothing = Stream.<JsonNode>of(MissingNode.getInstance())
                .filter(any ->
                        !current.isMissingNode() && alternatives.stream().noneMatch(plain -> plain.has("default")));
        // None of these is one that a lenient parser turns into the right type.
        Stream<JsonNode> ofOtherType = Stream.of(
                        TextNode.valueOf("seven"),
                        IntNode.valueOf(7),
                        Json.array().add(Json.object()))
                .filter(this::fitsNoType)
                .limit(1)
                .map(JsonNode.class::cast);
        Stream<JsonNode> nulled = Stream.<JsonNode>of(NullNode.getInstance()).filter(this::fitsNoType);
        List<ObjectNode> typed = alternatives.stream()
                .filter(plain -> !Alternatives.typeOf(plain).equals("null"))
                .toList();
        return Stream.of(
                        nothing,
                        ofOtherType,
                        nulled,
                        typed.size() == 1 ? outOfBounds(typed.get(0)) : Stream.<JsonNode>empty())
                .flatMap(values -> values);
    }

    private Stream<JsonNode> outOfBounds(ObjectNode plain) {
        if (plain.has("const") || plain.has("enum") || hasSyntax(plain)) {
            return Stream.of(TextNode.valueOf("none of them"));
        }
        return switch (Alternatives.typeOf(plain)) {
            case "integer", "number" -> new Bounds(plain).beyond().stream();
            case "string" ->
                beyond(plain, "minLength", "maxLength")
                        .filter(length -> length <= LONGEST_STRING)
                        .mapToObj(length -> TextNode.valueOf(longText(length)));
            case "array" -> arraysOf(plain, beyond(plain, "minItems", "maxItems"));
            default -> Stream.empty();
        };
    }

    private static IntStream beyond(JsonNode plain, String least, String most) {
        return IntStream.of(plain.path(least).asInt() - 1, plain.path(most).asInt(-2) + 1)
                .filter(length -> length >= 0);
    }

    private boolean fitsNoType(JsonNode value) {
        return alternatives.stream().allMatch(plain -> plain.has("type") && !hasType(plain, value));
    }

    private static boolean hasType(JsonNode plain, JsonNode value) {
        String type = Alternatives.typeOf(plain);
        return type.equals("integer")
                ? Json.isWhole(value)
                : type.equals(value.getNodeType().name().toLowerCase(Locale.ROOT));
    }

    private static boolean hasSyntax(JsonNode plain) {
        return Alternatives.typeOf(plain).equals("string")
                && Stream.of("pattern", "format", "contentEncoding").anyMatch(plain::has);
    }

    private static String longText(int length) {
        return "so long".repeat(length / 7 + 1).substring(0, length);
    }
}
