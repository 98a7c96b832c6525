package dev.mcpconformance.internal.shape;

import static dev.mcpconformance.internal.shape.Shape.ANY;
import static dev.mcpconformance.internal.shape.Shape.BOOLEAN;
import static dev.mcpconformance.internal.shape.Shape.INTEGER;
import static dev.mcpconformance.internal.shape.Shape.OBJECT;
import static dev.mcpconformance.internal.shape.Shape.STRING;
import static dev.mcpconformance.internal.shape.Shape.arrayOf;
import static dev.mcpconformance.internal.shape.Shape.chosen;
import static dev.mcpconformance.internal.shape.Shape.mapOf;
import static dev.mcpconformance.internal.shape.Shape.oneOf;
import static dev.mcpconformance.internal.shape.Shape.value;
import static dev.mcpconformance.internal.spec.Revision.V2024_11_05;
import static dev.mcpconformance.internal.spec.Revision.V2025_03_26;
import static dev.mcpconformance.internal.spec.Revision.V2025_06_18;
import static dev.mcpconformance.internal.spec.Revision.V2025_11_25;
import static dev.mcpconformance.internal.spec.Revision.V2026_07_28;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.spec.Requirements;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/** The things that messages are made of, in one revision. */
final class Parts {
    static final Shape ROLE = oneOf("user", "assistant");
    static final Shape PRIORITY = value(
            "a number from 0 to 1", value -> value.isNumber() && value.doubleValue() >= 0 && value.doubleValue() <= 1);

    private final Revision revision;

    Parts(Revision revision) {
        this.revision = revision;
    }

    Members object() {
        return Members.in(revision);
    }

    /** Adds a format that only some revisions ask for. */
    private Shape formatted(Shape shape, String requirement, Shape format) {
        return Requirements.get(requirement).appliesTo(revision) ? shape.and(format.breaking(requirement)) : shape;
    }

    Shape meta(Members known) {
        Shape meta = known.since(V2026_07_28)
                .may("traceparent", MetaKeys.TRACE_PARENT_VALUE.breaking("meta.trace-format"))
                .may("tracestate", MetaKeys.TRACE_LIST.breaking("meta.trace-format"))
                .may("baggage", MetaKeys.TRACE_LIST.breaking("meta.trace-format"));
        return formatted(
                formatted(meta, "meta.key-format", MetaKeys.WELL_FORMED), "meta.reverse-dns", MetaKeys.REVERSE_DOMAINS);
    }

    private Members withMeta() {
        return object().since(V2025_06_18).may("_meta", meta(object())).always();
    }

    private Members named(Members base) {
        Shape icon = object().has("src", STRING.and(Formats.URI))
                .may("mimeType", STRING)
                .may("sizes", arrayOf(STRING))
                .may("theme", oneOf("light", "dark"));
        return base.has("name", STRING)
                .since(V2025_06_18)
                .may("title", STRING)
                .since(V2025_11_25)
                .may("icons", arrayOf(icon).breaking("icons.shape"))
                .always();
    }

    private Members listed() {
        return named(withMeta()).may("description", STRING);
    }

    Shape implementation() {
        return named(object())
                .has("version", STRING)
                .since(V2025_11_25)
                .may("description", STRING)
                .may("websiteUrl", STRING)
                .breaking("lifecycle.implementation-shape");
    }

    Shape capabilities() {
        Members changing = object().may("listChanged", BOOLEAN);
        Shape tasks = object().may("list", OBJECT)
                .may("cancel", OBJECT)
                .may("requests", object().may("tools", object().may("call", OBJECT)));
        return object().may("tools", changing)
                .may("prompts", changing)
                .may("resources", changing.may("subscribe", BOOLEAN))
                .may("logging", OBJECT)
                .may("experimental", mapOf(OBJECT))
                .since(V2025_03_26)
                .may("completions", OBJECT)
                .between(V2025_11_25, V2025_11_25)
                .may("tasks", tasks)
                .since(V2026_07_28)
                .may("extensions", formatted(mapOf(OBJECT), "extension.id-format", MetaKeys.EXTENSION_NAMES))
                .breaking("capability.shape");
    }

    Shape clientCapabilities() {
        return object().may("roots", OBJECT)
                .may("sampling", object().may("context", OBJECT).may("tools", OBJECT))
                .may("elicitation", object().may("form", OBJECT).may("url", OBJECT))
                .may("experimental", mapOf(OBJECT))
                .may("extensions", mapOf(OBJECT));
    }

    Shape tool() {
        Shape hints = object().may("title", STRING)
                .may("readOnlyHint", BOOLEAN)
                .may("destructiveHint", BOOLEAN)
                .may("idempotentHint", BOOLEAN)
                .may("openWorldHint", BOOLEAN);
        Shape objectSchema = object().has("type", oneOf("object"))
                .between(V2024_11_05, V2025_11_25)
                .may("properties", mapOf(OBJECT))
                .may("required", arrayOf(STRING))
                .since(V2025_11_25)
                .may("$schema", STRING);
        return listed().has("inputSchema", objectSchema.breaking("tools.input-schema-object"))
                .since(V2025_03_26)
                .may("annotations", hints)
                .between(V2025_06_18, V2025_11_25)
                .may("outputSchema", objectSchema.breaking("tools.output-schema-object"))
                .between(V2025_11_25, V2025_11_25)
                .may("execution", object().may("taskSupport", oneOf("forbidden", "optional", "required")))
                .since(V2026_07_28)
                .may("outputSchema", object().may("$schema", STRING))
                .namedBy("name");
    }

    Shape prompt() {
        Shape argument = object().has("name", STRING)
                .may("description", STRING)
                .may("required", BOOLEAN)
                .since(V2025_06_18)
                .may("title", STRING);
        return listed().may("arguments", arrayOf(argument)).namedBy("name");
    }

    Shape promptMessage() {
        Members media = object().may("mimeType", Formats.MEDIA_TYPE);
        Shape embedded = object().may("resource", (place, inspection) -> {
            if (place.value().isObject() && !place.value().has("mimeType")) {
                inspection.add(
                        Mismatch.Kind.DISPUTED,
                        place,
                        "has no mimeType, which the page on prompts asks for and the schema leaves optional.");
            }
        });
        Map<String, Shape> stricter = Map.of(
                "image", formatted(ANY, "prompts.image", media),
                "audio", formatted(ANY, "prompts.audio", media),
                "resource", formatted(ANY, "prompts.embedded-resource", embedded));
        Shape content = content();
        return object().has("role", ROLE)
                .has(
                        "content",
                        chosen(block -> block.isObject()
                                ? content.and(
                                        stricter.getOrDefault(block.path("type").asText(), ANY))
                                : content));
    }

    Members resource() {
        return listed().has("uri", resourceUri())
                .may("mimeType", STRING)
                .may("size", INTEGER)
                .may("annotations", annotations());
    }

    Shape resourceTemplate() {
        return listed().has("uriTemplate", STRING.and(Formats.URI_TEMPLATE))
                .may("mimeType", STRING)
                .may("annotations", annotations())
                .namedBy("uriTemplate");
    }

    Shape resourceContents() {
        Members common = withMeta().has("uri", resourceUri()).may("mimeType", STRING);
        Shape text = common.has("text", value("a string, unless there is a blob", JsonNode::isTextual));
        Shape blob = common.has("blob", formatted(STRING, "resources.blob-base64", Formats.BASE64));
        return chosen(contents -> contents.has("blob") && !contents.path("text").isTextual() ? blob : text);
    }

    private Shape resourceUri() {
        return formatted(STRING, "resources.custom-scheme", Formats.RESOURCE_URI);
    }

    private Members block() {
        return withMeta().may("annotations", annotations());
    }

    private Map<String, Shape> textAndMedia() {
        Shape media = block().has("data", STRING.and(Formats.BASE64)).has("mimeType", STRING);
        Map<String, Shape> kinds = new LinkedHashMap<>();
        kinds.put("text", block().has("text", STRING));
        kinds.put("image", media);
        if (!revision.isBefore(V2025_03_26)) {
            kinds.put("audio", media);
        }
        return kinds;
    }

    Shape content() {
        Map<String, Shape> kinds = textAndMedia();
        kinds.put("resource", block().has("resource", resourceContents()));
        String requirement = revision.isBefore(V2025_03_26) ? "content.kinds-2024" : "content.kinds-2025-03";
        if (!revision.isBefore(V2025_06_18)) {
            kinds.put("resource_link", resource());
            requirement = "content.kinds";
        }
        return byType(kinds).breaking(requirement);
    }

    /** One block of a message to a model. */
    Shape samplingContent() {
        Map<String, Shape> kinds = textAndMedia();
        if (!revision.isBefore(V2025_11_25)) {
            kinds.put(
                    "tool_use", withMeta().has("id", STRING).has("name", STRING).has("input", OBJECT));
            kinds.put(
                    "tool_result",
                    withMeta()
                            .has("toolUseId", STRING)
                            .has("content", arrayOf(content()))
                            .may("isError", BOOLEAN)
                            .between(V2025_11_25, V2025_11_25)
                            .may("structuredContent", OBJECT));
        }
        return byType(kinds);
    }

    private Shape byType(Map<String, Shape> kinds) {
        Shape unknown = object().has("type", oneOf(kinds.keySet().toArray(String[]::new)));
        return chosen(content -> kinds.getOrDefault(content.path("type").asText(), unknown));
    }

    private Shape annotations() {

        return object().may("audience", arrayOf(ROLE))
                .may("priority", PRIORITY)
                .since(V2025_06_18)
                .may("lastModified", STRING)
                .breaking("content.annotations");
    }

    Shape task(Members base) {
        Shape timestamp = STRING.and(Formats.TIMESTAMP).breaking("tasks.timestamps");
        return base.has("taskId", STRING.breaking("tasks.id"))
                .has("status", oneOf("working", "input_required", "completed", "failed", "cancelled"))
                .has("createdAt", timestamp)
                .has("lastUpdatedAt", timestamp)
                .has(
                        "ttl",
                        value("an integer, or null for no limit", ttl -> ttl.isNull() || Json.isWhole(ttl))
                                .breaking("tasks.ttl"))
                .may("statusMessage", STRING)
                .may("pollInterval", INTEGER)
                .breaking("tasks.shape");
    }
}
