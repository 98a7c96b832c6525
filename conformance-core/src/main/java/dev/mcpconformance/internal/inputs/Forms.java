package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.wire.Json;
import java.util.function.UnaryOperator;

/** Fills in the form of an elicitation. */
public final class Forms {
    /** Stands where a string is due. No server has this number of its own. */
    public static final int NO_STRING = 7_130_517;

    /** Stands where anything but a string is due. */
    public static final String ONLY_A_STRING = Question.marker("misfit", 0);

    private Forms() {}

    /** A value for each field. A box with no default is ticked, since most ask whether to go on. */
    public static ObjectNode fitting(JsonNode schema, String text) {
        return fill(
                schema,
                field -> field.path("type").asText().equals("boolean") && !field.has("default")
                        ? BooleanNode.TRUE
                        : Arguments.valueOf(field, schema, text, 0));
    }

    /** A value of the wrong type for each field. */
    public static ObjectNode misfitting(JsonNode schema) {
        return fill(
                schema,
                field -> field.path("type").asText().equals("string")
                        ? IntNode.valueOf(NO_STRING)
                        : TextNode.valueOf(ONLY_A_STRING));
    }

    private static ObjectNode fill(JsonNode schema, UnaryOperator<JsonNode> value) {
        ObjectNode content = Json.object();
        schema.path("properties")
                .properties()
                .forEach(field -> content.set(field.getKey(), value.apply(field.getValue())));
        return content;
    }
}
