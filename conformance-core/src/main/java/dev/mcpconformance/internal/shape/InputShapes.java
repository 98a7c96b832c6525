package dev.mcpconformance.internal.shape;

import static dev.mcpconformance.internal.shape.Shape.ANY;
import static dev.mcpconformance.internal.shape.Shape.BOOLEAN;
import static dev.mcpconformance.internal.shape.Shape.INTEGER;
import static dev.mcpconformance.internal.shape.Shape.NUMBER;
import static dev.mcpconformance.internal.shape.Shape.OBJECT;
import static dev.mcpconformance.internal.shape.Shape.STRING;
import static dev.mcpconformance.internal.shape.Shape.arrayOf;
import static dev.mcpconformance.internal.shape.Shape.chosen;
import static dev.mcpconformance.internal.shape.Shape.mapOf;
import static dev.mcpconformance.internal.shape.Shape.oneOf;
import static dev.mcpconformance.internal.shape.Shape.value;
import static dev.mcpconformance.internal.spec.Revision.V2025_06_18;
import static dev.mcpconformance.internal.spec.Revision.V2025_11_25;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a server asks of its client, in one revision. */
final class InputShapes {
    private static final Shape UNJUDGED = (place, inspection) -> {};

    private final Revision revision;
    private final Parts parts;

    InputShapes(Revision revision, Parts parts) {
        this.revision = revision;
        this.parts = parts;
    }

    /** A request for input, as a message or as a value of inputRequests. */
    Shape request() {
        Shape form = parts.object().has("params", form()).breaking("elicitation.form-shape");
        Shape url = parts.object()
                .has("params", url(STRING.breaking("elicitation.url-id")))
                .breaking("elicitation.url-shape");
        Shape sampling = parts.object().has("params", sampling()).breaking("sampling.request-shape");
        return chosen(request -> ClientMethod.of(request.path("method").asText())
                .map(kind -> switch (kind) {
                    case SAMPLING -> sampling;
                    case ELICITATION ->
                        revision.isBefore(V2025_06_18) ? ANY : meansAUrl(request.path("params")) ? url : form;
                    case ROOTS -> ANY;
                })
                .orElse(ANY));
    }

    private boolean meansAUrl(JsonNode params) {
        return !revision.isBefore(V2025_11_25)
                && (params.path("mode").asText().equals("url")
                        || (params.has("url") && !params.has("requestedSchema")));
    }

    /** The value of inputRequests. */
    Shape requests() {
        Shape kind = parts.object()
                .has(
                        "method",
                        oneOf(Stream.of(ClientMethod.values())
                                .map(ClientMethod::method)
                                .toArray(String[]::new)))
                .breaking("mrtr.request-kinds");
        return mapOf(kind.and(request())).breaking("mrtr.result-shape");
    }

    /** The members of a result that asks for input. */
    Shape inputRequired() {
        Shape notEmpty = (place, inspection) -> {
            JsonNode requests = place.value().path("inputRequests");
            if (!place.value().has("requestState")
                    && (requests.isMissingNode() || (requests.isObject() && requests.isEmpty()))) {
                inspection.add(
                        Mismatch.Kind.WRONG_VALUE,
                        place,
                        "asks for input, and has neither a request in inputRequests nor requestState, so a client has nothing to retry with.");
            }
        };
        return parts.object()
                .may("inputRequests", requests())
                .may("requestState", STRING)
                .breaking("mrtr.result-shape")
                .and(notEmpty.breaking("mrtr.not-empty"));
    }

    private Members params() {
        return parts.object()
                .between(V2025_11_25, V2025_11_25)
                .may("_meta", parts.object().may("progressToken", Shape.ID))
                .may("task", parts.object().may("ttl", INTEGER))
                .always();
    }

    private Shape url(Shape id) {
        return params().has("mode", oneOf("url"))
                .has("message", STRING)
                .has("url", STRING.and(Formats.URL))
                .between(V2025_11_25, V2025_11_25)
                .has("elicitationId", id);
    }

    /** The data of error -32042. */
    Shape urlsRequired() {
        return parts.object().has("elicitations", arrayOf(url(STRING)));
    }

    private Shape form() {
        Shape schema = parts.object()
                .has("type", oneOf("object"))
                .has("properties", mapOf(field()))
                .may("required", arrayOf(STRING))
                .since(V2025_11_25)
                .may("$schema", STRING);
        return params().has("message", STRING)
                .has(
                        "requestedSchema",
                        OBJECT.and(chosen(value -> value.isObject()
                                ? schema.breaking(
                                        revision == V2025_06_18
                                                ? "elicitation.schema-flat-2025-06"
                                                : "elicitation.schema-flat")
                                : UNJUDGED)))
                .since(V2025_11_25)
                .may("mode", oneOf("form", "url"));
    }

    private Shape field() {
        Members labelled = parts.object().may("title", STRING).may("description", STRING);
        Members choice = labelled.since(V2025_11_25).may("default", STRING).always();
        Shape text = choice.may("minLength", INTEGER)
                .may("maxLength", INTEGER)
                .may("format", oneOf("email", "uri", "date", "date-time"));
        Shape number = labelled.may("minimum", NUMBER)
                .may("maximum", NUMBER)
                .since(V2025_11_25)
                .may("default", NUMBER);
        Map<String, Shape> kinds = new LinkedHashMap<>();
        kinds.put(
                "string",
                chosen(field ->
                        field.path("enum").isArray() || field.path("oneOf").isArray() ? choice : text));
        kinds.put("number", number);
        kinds.put("integer", number);
        kinds.put("boolean", labelled.may("default", BOOLEAN));
        if (!revision.isBefore(V2025_11_25)) {
            kinds.put("array", multipleChoice(labelled));
        }
        String types = kinds.keySet().stream().map(Json::quote).collect(Collectors.joining(", "));
        Shape other = parts.object()
                .has(
                        "type",
                        value(
                                "one of " + types
                                        + ". Clients refuse a form with a nested object, a union or a reference",
                                any -> false));
        return chosen(field -> kinds.getOrDefault(field.path("type").asText(), other));
    }

    private Shape multipleChoice(Members labelled) {
        Shape titled = parts.object()
                .has("anyOf", arrayOf(parts.object().has("const", STRING).has("title", STRING)));
        Shape plain = parts.object()
                .has("type", oneOf("string"))
                .has(
                        "enum",
                        chosen(options -> options.isMissingNode()
                                ? value("an array of options, since a form has no list of free values", any -> false)
                                : arrayOf(STRING)));
        return labelled.has("items", chosen(items -> items.has("anyOf") && !items.has("enum") ? titled : plain))
                .may("minItems", INTEGER)
                .may("maxItems", INTEGER)
                .may("default", arrayOf(STRING));
    }

    private Shape sampling() {
        Shape block = parts.samplingContent();
        Shape content =
                revision.isBefore(V2025_11_25) ? block : chosen(value -> value.isArray() ? arrayOf(block) : block);
        Shape preferences = parts.object()
                .may("hints", arrayOf(parts.object().may("name", STRING)))
                .may("costPriority", Parts.PRIORITY)
                .may("speedPriority", Parts.PRIORITY)
                .may("intelligencePriority", Parts.PRIORITY);
        return params().has(
                        "messages",
                        arrayOf(parts.object()
                                .has("role", Parts.ROLE)
                                .has("content", content)
                                .since(V2025_11_25)
                                .may("_meta", OBJECT)))
                .has("maxTokens", INTEGER)
                .may("modelPreferences", preferences)
                .may("systemPrompt", STRING)
                .may("includeContext", oneOf("none", "thisServer", "allServers"))
                .may("temperature", NUMBER)
                .may("stopSequences", arrayOf(STRING))
                .may("metadata", OBJECT)
                .since(V2025_11_25)
                .may("tools", arrayOf(parts.tool()))
                .may("toolChoice", parts.object().may("mode", oneOf("auto", "required", "none")));
    }
}
