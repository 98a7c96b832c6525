package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.wire.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The server's requests that the kit runs as tasks, where it has declared that. Each ends after a few poll intervals, and that is not announced. */
final class HostedTasks {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    /** The same in every run, so that a script repeats. */
    private static final String MOMENT = "2025-01-02T03:04:05Z";

    private static final int INTERVALS_UNTIL_DONE = 3;

    private final Map<String, JsonNode> results = new LinkedHashMap<>();
    private final Map<String, Long> dueNanos = new HashMap<>();
    private final Map<String, String> statuses = new HashMap<>();

    /** Returns the result that says so. */
    JsonNode start(InputRequest request, JsonNode result) {
        String id = "task" + results.size();
        ObjectNode related = result.deepCopy();
        Question.metaOf(related).putObject(MetaKey.RELATED_TASK).put("taskId", id);
        results.put(id, related);
        dueNanos.put(id, request.message().frame().nanos() + POLL_INTERVAL.toNanos() * INTERVALS_UNTIL_DONE);
        return Json.object().set("task", task(id));
    }

    /** Empty if the request names no task that it can apply to. */
    Optional<JsonNode> serve(InputRequest request) {
        Optional<String> id =
                Optional.of(request.params().path("taskId").asText()).filter(results::containsKey);
        return switch (request.method()) {
            case "tasks/get" ->
                id.map(known -> request.message().frame().nanos() < dueNanos.getOrDefault(known, 0L)
                        ? task(known)
                        : end(known, "completed"));
            case "tasks/result" ->
                id.map(known -> {
                    end(known, "completed");
                    return results.get(known);
                });
            case "tasks/cancel" ->
                id.filter(known -> !statuses.containsKey(known)).map(known -> end(known, "cancelled"));
            case "tasks/list" ->
                Optional.of(Json.object()
                        .set(
                                "tasks",
                                Json.array()
                                        .addAll(results.keySet().stream()
                                                .map(this::task)
                                                .toList())));
            default -> Optional.empty();
        };
    }

    private JsonNode end(String id, String status) {
        statuses.putIfAbsent(id, status);
        return task(id);
    }

    private JsonNode task(String id) {
        return Json.object()
                .put("taskId", id)
                .put("status", statuses.getOrDefault(id, "working"))
                .put("createdAt", MOMENT)
                .put("lastUpdatedAt", MOMENT)
                .putNull("ttl")
                .put("pollInterval", POLL_INTERVAL.toMillis());
    }
}
