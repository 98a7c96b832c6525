package dev.mcpconformance.internal.shape;

import static dev.mcpconformance.internal.shape.Shape.ANY;
import static dev.mcpconformance.internal.shape.Shape.BOOLEAN;
import static dev.mcpconformance.internal.shape.Shape.ID;
import static dev.mcpconformance.internal.shape.Shape.INTEGER;
import static dev.mcpconformance.internal.shape.Shape.NUMBER;
import static dev.mcpconformance.internal.shape.Shape.OBJECT;
import static dev.mcpconformance.internal.shape.Shape.STRING;
import static dev.mcpconformance.internal.shape.Shape.arrayOf;
import static dev.mcpconformance.internal.shape.Shape.chosen;
import static dev.mcpconformance.internal.shape.Shape.oneOf;
import static dev.mcpconformance.internal.shape.Shape.value;
import static dev.mcpconformance.internal.spec.Revision.V2025_03_26;
import static dev.mcpconformance.internal.spec.Revision.V2025_06_18;
import static dev.mcpconformance.internal.spec.Revision.V2025_11_25;
import static dev.mcpconformance.internal.spec.Revision.V2026_07_28;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Requirements;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The shapes of what a server sends in one revision. The envelope is left to its own rules. */
public final class Shapes {
    private static final Map<Revision, Shapes> BUILT = new ConcurrentHashMap<>();
    private static final int MOST_COMPLETIONS = 100;

    private final Revision revision;
    private final Parts parts;
    private final InputShapes inputs;
    private final Shape request;
    private final Shape inputRequired;
    private final Members anyResult;
    private final Map<String, Shape> results = new HashMap<>();
    private final Map<String, Shape> notifications = new HashMap<>();
    private final Map<Integer, Shape> errors = new HashMap<>();

    private Shapes(Revision revision) {
        this.revision = revision;
        this.parts = new Parts(revision);
        this.inputs = new InputShapes(revision, parts);
        this.request = inputs.request();
        this.inputRequired = inputs.inputRequired();
        Shape meta = parts.meta(parts.object().since(V2026_07_28).may(MetaKey.SERVER_INFO, parts.implementation()));
        this.anyResult = parts.object()
                .may("_meta", meta.breaking("response.result-object"))
                .since(V2026_07_28)
                .has("resultType", STRING.breaking("response.result-type"))
                .always();
        defineResults();
        defineNotifications();
        defineErrors();
    }

    public static Shapes of(Revision revision) {
        return BUILT.computeIfAbsent(revision, Shapes::new);
    }

    /** A final result for this method. One of another type, or for an unknown method, gets what all results share. */
    public Inspection inspectResult(String method, JsonNode reply) {
        boolean mayAskForInput = ClientMethod.ASKED_IN.contains(method);
        JsonNode type = reply.path("result").path("resultType");
        boolean isFinal = revision.era() == Era.HANDSHAKE
                || !type.isTextual()
                || type.asText().equals("complete");
        Shape shape = isFinal && results.containsKey(method)
                ? results.get(method)
                : anyResult.breaking("response.result-object");
        boolean asksForInput = !isFinal && type.asText().equals("input_required") && mayAskForInput;
        return Inspection.of(parts.object().has("result", asksForInput ? shape.and(inputRequired) : shape), reply);
    }

    /** The result by which a request becomes a task. */
    public Inspection inspectNewTask(JsonNode reply) {
        return Inspection.of(
                parts.object()
                        .has(
                                "result",
                                anyResult
                                        .has("task", parts.task(parts.object()))
                                        .breaking("tasks.shape")),
                reply);
    }

    /** A poll of a task of 2026-07-28. Only what it has of the core protocol is judged: what the task asks, and the tool's result. */
    public Inspection inspectPoll(JsonNode reply) {
        Shape task = anyResult
                .may("inputRequests", inputs.requests())
                .may("result", toolResult(parts.object()).breaking("tools.call-result"));
        return Inspection.of(parts.object().has("result", task.breaking("response.result-object")), reply);
    }

    /** A request of the server's own. */
    public Inspection inspectRequest(JsonNode message) {
        return Inspection.of(request, message);
    }

    public Inspection inspectNotification(JsonNode notification) {
        Shape shape = notifications.get(notification.path("method").asText());
        return shape == null ? Inspection.none() : Inspection.of(shape, notification);
    }

    public Inspection inspectError(JsonNode reply) {
        Shape shape = errors.get(reply.path("error").path("code").asInt());
        return shape == null ? Inspection.none() : Inspection.of(parts.object().has("error", shape), reply);
    }

    private void defineResults() {
        Shape ttl = value("an integer of 0 or more", value -> Json.isWhole(value) && value.doubleValue() >= 0);
        Members cacheable = anyResult
                .since(V2026_07_28)
                .has("ttlMs", cacheHint(ttl, "cache.ttl"))
                .has("cacheScope", cacheHint(oneOf("public", "private"), "cache.scope-value"))
                .always();
        Shape cursor = STRING.breaking("pagination.cursor-string");
        Members page = cacheable.may("nextCursor", cursor);
        Shape values = arrayOf(STRING);
        Shape completion = parts.object()
                .has("values", values)
                .may("total", INTEGER)
                .may("hasMore", BOOLEAN)
                .since(V2026_07_28)
                .may(
                        "values",
                        value(
                                        "at most 100 values, with hasMore for the rest",
                                        list -> !list.isArray() || list.size() <= MOST_COMPLETIONS)
                                .breaking("completion.max-100"));

        result(
                "initialize",
                "lifecycle.initialize-result",
                anyResult
                        .has("protocolVersion", STRING)
                        .has("capabilities", parts.capabilities())
                        .has("serverInfo", parts.implementation())
                        .may("instructions", STRING));
        result(
                "server/discover",
                "discover.result",
                cacheable
                        .has("supportedVersions", arrayOf(STRING))
                        .has("capabilities", parts.capabilities())
                        .may("instructions", STRING));
        result("tools/list", "tools.list-result", page.has("tools", arrayOf(parts.tool())));
        result("tools/call", "tools.call-result", toolResult(anyResult));
        result(
                "resources/list",
                "resources.list-result",
                page.has("resources", arrayOf(parts.resource().namedBy("uri"))));
        result(
                "resources/templates/list",
                "resources.templates-result",
                page.has("resourceTemplates", arrayOf(parts.resourceTemplate())));
        result("resources/read", "resources.read-result", cacheable.has("contents", arrayOf(parts.resourceContents())));
        result("prompts/list", "prompts.list-result", page.has("prompts", arrayOf(parts.prompt())));
        result(
                "prompts/get",
                "prompts.get-result",
                anyResult.has("messages", arrayOf(parts.promptMessage())).may("description", STRING));
        result("completion/complete", "completion.result", anyResult.has("completion", completion));
        result("tasks/get", "tasks.shape", parts.task(anyResult));
        result("tasks/cancel", "tasks.shape", parts.task(anyResult));
        result("tasks/list", "tasks.list-result", page.has("tasks", arrayOf(parts.task(parts.object()))));
        result(
                "subscriptions/listen",
                "subscription.result-shape",
                anyResult.has("_meta", parts.object().has(MetaKey.SUBSCRIPTION_ID, ID)));
    }

    private Shape toolResult(Members base) {
        return base.has("content", arrayOf(parts.content()))
                .may("isError", BOOLEAN)
                .between(V2025_06_18, V2025_11_25)
                .may("structuredContent", OBJECT.breaking("tools.structured-object"));
    }

    private static Shape cacheHint(Shape shape, String requirement) {
        Shape present = ANY.breaking("cache.hints").and(shape.breaking(requirement));
        Shape absent = shape.breaking("cache.hints");
        return chosen(hint -> hint.isMissingNode() ? absent : present);
    }

    private void defineNotifications() {
        Members params = parts.object()
                .may("_meta", parts.meta(parts.object().since(V2026_07_28).may(MetaKey.SUBSCRIPTION_ID, ID)));
        Shape level = oneOf("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency");
        Shape filter = parts.object()
                .may("toolsListChanged", BOOLEAN)
                .may("promptsListChanged", BOOLEAN)
                .may("resourcesListChanged", BOOLEAN)
                .may("resourceSubscriptions", arrayOf(STRING));

        for (String list : List.of("tools", "prompts", "resources")) {
            notifications.put(
                    "notifications/" + list + "/list_changed",
                    parts.object().may("params", params).breaking("notification.shape"));
        }
        notification(
                "progress",
                "progress.shape",
                params.has("progressToken", ID)
                        .has("progress", NUMBER)
                        .may("total", NUMBER)
                        .since(V2025_03_26)
                        .may("message", STRING));
        notification(
                "message",
                "logging.message-shape",
                params.has("level", level).has("data", ANY).may("logger", STRING));
        notification("resources/updated", "resources.updated-shape", params.has("uri", STRING));
        notification("subscriptions/acknowledged", "subscription.ack-shape", params.has("notifications", filter));
        Members cancelled = params.may("reason", STRING);
        notification(
                "cancelled",
                "notification.shape",
                revision == V2025_11_25 ? cancelled.may("requestId", ID) : cancelled.has("requestId", ID));
        if (revision == V2025_11_25) {
            notification("tasks/status", "notification.shape", parts.task(params));
            notification("elicitation/complete", "notification.shape", params.has("elicitationId", STRING));
        }
    }

    private void defineErrors() {
        if (revision == V2025_11_25) {
            error(ErrorCode.URL_ELICITATION_REQUIRED, "elicitation.required-error-data", inputs.urlsRequired());
        }
        if (revision.era() == Era.STATELESS) {
            error(
                    ErrorCode.UNSUPPORTED_VERSION,
                    "version.unsupported-data",
                    parts.object().has("supported", arrayOf(STRING)).has("requested", STRING));
            error(
                    ErrorCode.MISSING_CAPABILITY,
                    "capability.missing-error",
                    parts.object().has("requiredCapabilities", parts.clientCapabilities()));
        }
    }

    /** A message exists in the revisions that its requirement applies to. */
    private void result(String method, String requirement, Shape result) {
        if (Requirements.get(requirement).appliesTo(revision)) {
            results.put(method, result.breaking(requirement));
        }
    }

    private void notification(String name, String requirement, Shape params) {
        if (Requirements.get(requirement).appliesTo(revision)) {
            notifications.put(
                    "notifications/" + name,
                    parts.object().has("params", params).breaking(requirement));
        }
    }

    private void error(int code, String requirement, Shape data) {
        errors.put(code, parts.object().has("data", data).breaking(requirement));
    }
}
