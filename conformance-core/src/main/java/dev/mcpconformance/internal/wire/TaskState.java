package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** A task, as one message shows it: one of 2025-11-25, or one of the extension of 2026-07-28. */
public record TaskState(JsonNode json) {
    public static final String EXTENSION = "io.modelcontextprotocol/tasks";

    private static final Set<String> TERMINAL = Set.of("completed", "failed", "cancelled");

    /** The task that a result says it has started. */
    public static Optional<TaskState> startedBy(JsonNode result) {
        return of(result.path("resultType").asText().equals("task") ? result : result.path("task"));
    }

    /** Empty unless it has an id. */
    public static Optional<TaskState> of(JsonNode json) {
        return Optional.of(new TaskState(json))
                .filter(any -> json.path("taskId").isValueNode() && json.hasNonNull("taskId"));
    }

    /** As the server wrote it, since a client hands it back that way. */
    public JsonNode id() {
        return json.path("taskId");
    }

    public String status() {
        return json.path("status").asText();
    }

    public boolean is(String status) {
        return status().equals(status);
    }

    public boolean hasEnded() {
        return TERMINAL.contains(status());
    }

    public boolean isRunning() {
        return is("working") || is("input_required");
    }

    public Optional<Duration> pollInterval() {
        return Optional.of(json.has("pollIntervalMs") ? json.path("pollIntervalMs") : json.path("pollInterval"))
                .filter(JsonNode::isNumber)
                .map(millis -> Duration.ofMillis(Math.max(0, millis.asInt())));
    }

    /** The params of a request about it. */
    public ObjectNode asParams() {
        return Json.object().set("taskId", id());
    }
}
