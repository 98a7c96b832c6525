package dev.mcpconformance.internal.schema;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.SecretSigns;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Says in plain words how a value breaks its schema. */
public final class Misfit {
    private static final Pattern BRANCH = Pattern.compile(".*/(anyOf|oneOf)/\\d+");

    private Misfit() {}

    /** Completes a sentence that starts with the member's pointer. */
    public static String describe(Validity.Invalid invalid, JsonNode whole, JsonNode schema) {
        JsonNode value = whole.at(invalid.pointer());
        JsonNode rule = schema.at(invalid.schemaPointer()).path(invalid.keyword());
        boolean isSecret = value.isTextual() && SecretSigns.isSecretPlace(JsonPointer.compile(invalid.pointer()));
        String is = "is " + (isSecret ? "a string" : Json.describe(value));
        if (invalid.keyword().isEmpty()) {
            return "is a member that the schema does not allow";
        }
        if (BRANCH.matcher(invalid.schemaPointer()).matches()
                && (!value.isContainerNode() || invalid.keyword().equals("type"))) {
            return is + ", which fits none of the alternatives in the schema";
        }
        if (rule.isMissingNode()) {
            return is + ", which does not fit: " + invalid.problem();
        }
        return switch (invalid.keyword()) {
            case "type" -> is + ", and the schema asks for the type " + Excerpts.of(rule);
            case "required" ->
                "lacks "
                        + Json.elements(rule)
                                .filter(name -> !value.has(name.asText()))
                                .limit(5)
                                .map(Excerpts::of)
                                .collect(Collectors.joining(" and "))
                        + ", which the schema requires";
            case "enum", "const" -> is + ", and the schema allows only " + Excerpts.of(rule);
            default -> is + ", and the schema has " + Json.quote(invalid.keyword()) + ": " + Excerpts.of(rule);
        };
    }
}
