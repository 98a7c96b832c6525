package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.wire.Json;
import java.time.Duration;

/**
 * A request, less its id and what its era adds.
 *
 * @param marker a word that only this question has, and that its answer may repeat; empty if there is none
 * @param isRepeatable false if it may be sent only once, so that it is never asked again, confirmed or shrunk
 */
public record Question(String method, ObjectNode params, String marker, boolean isRepeatable) {
    /** Longer than the kit follows a task under the default timeout. */
    private static final Duration TASK_TTL = Duration.ofMinutes(5);

    public static Question of(String method) {
        return of(method, Json.object());
    }

    public static Question of(String method, ObjectNode params) {
        return new Question(method, params, "", true);
    }

    public static Question toolCall(String tool, JsonNode arguments, String marker) {
        ObjectNode params = Json.object().put("name", tool);
        params.set("arguments", arguments);
        return new Question("tools/call", params, marker, true);
    }

    public static Question unknownMethod(int variant) {
        return new Question(Places.MADE_UP + marker("method", variant), Json.object(), marker("method", variant), true);
    }

    public static Question unknownTool(int variant) {
        return toolCall(Places.NO_SUCH + marker("tool", variant), Json.object(), marker("tool", variant));
    }

    /** No marker is part of another. */
    public static String marker(String kind, int variant) {
        return "mcpc" + kind + variant + "q";
    }

    /** The same call with other arguments, which may be repeated. */
    public Question withArguments(JsonNode arguments) {
        return new Question(method, params.deepCopy().set("arguments", arguments), "", true);
    }

    /** The same call, to be run as a task. */
    public Question asTask() {
        return new Question(
                method,
                params.deepCopy().set("task", Json.object().put("ttl", TASK_TTL.toMillis())),
                marker,
                isRepeatable);
    }

    public Question onlyOnce() {
        return new Question(method, params, marker, false);
    }

    public Question repeatable() {
        return new Question(method, params, marker, true);
    }

    public Question withMeta(String key, JsonNode value) {
        ObjectNode more = params.deepCopy();
        metaOf(more).set(key, value);
        return new Question(method, more, marker, isRepeatable);
    }

    public static ObjectNode metaOf(ObjectNode params) {
        return params.get("_meta") instanceof ObjectNode meta ? meta : params.putObject("_meta");
    }

    /** The tool or the prompt; empty for other requests. */
    public String name() {
        return params.path("name").asText();
    }

    public JsonNode arguments() {
        return params.path("arguments");
    }

    public boolean isToolCall() {
        return method.equals("tools/call");
    }

    /** The method, and the tool if it calls one. */
    public String label() {
        return isToolCall() ? "tools/call " + name() : method;
    }
}
