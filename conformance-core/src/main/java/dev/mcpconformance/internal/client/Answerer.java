package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.Arguments;
import dev.mcpconformance.internal.inputs.Forms;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.wire.Json;

/** Makes up the result that a user or a model would give to one request for input. */
final class Answerer {
    /** A form that comes back more often has not liked the made-up values. */
    private static final int MOST_TRIES = 4;

    private static final String MODEL = Kit.NAME;

    private Answerer() {}

    static JsonNode resultFor(InputRequest request, ClientMethod kind, AnswerPolicy policy) {
        return switch (kind) {
            case ROOTS -> Json.object().set("roots", Json.array());
            case SAMPLING -> sample(request, policy);
            case ELICITATION -> elicit(request, policy);
        };
    }

    /** A written answer that accepts a form and gives no content gets values from the schema. */
    static JsonNode complete(JsonNode written, InputRequest request, AnswerPolicy policy) {
        boolean lacksContent =
                request.isForm() && written.path("action").asText().equals("accept") && !written.has("content");
        return lacksContent ? accept(Forms.fitting(request.params().path("requestedSchema"), policy.text())) : written;
    }

    /** A URL is declined whatever the policy, since to accept one says that the user will open it. */
    private static JsonNode elicit(InputRequest request, AnswerPolicy policy) {
        int times = request.call()
                .map(call -> call.interaction().timesAsked(request))
                .orElse(1);
        JsonNode schema = request.params().path("requestedSchema");
        if (policy.improvises() && request.isForm() && times <= MOST_TRIES) {
            return accept(
                    policy.otherwise() == AnswerPolicy.Choice.ACCEPT_INVALID
                            ? Forms.misfitting(schema)
                            : Forms.fitting(schema, policy.text()));
        }
        boolean isTired = times > policy.written().size() + 1;
        return Json.object()
                .put("action", isTired || policy.otherwise() == AnswerPolicy.Choice.CANCEL ? "cancel" : "decline");
    }

    private static JsonNode accept(JsonNode content) {
        return Json.object().put("action", "accept").set("content", content);
    }

    private static JsonNode sample(InputRequest request, AnswerPolicy policy) {
        ObjectNode result = Json.object().put("role", "assistant").put("model", MODEL);
        JsonNode tool = request.params().at("/tools/0");
        int turn = request.call().map(call -> call.interaction().samplings()).orElse(0);
        if (policy.otherwise() != AnswerPolicy.Choice.ACCEPT_AND_USE_TOOLS
                || turn > AnswerPolicy.MOST_TOOL_TURNS
                || !tool.isObject()
                || request.params().at("/toolChoice/mode").asText().equals("none")) {
            result.putObject("content").put("type", "text").put("text", policy.text());
            return result.put("stopReason", "endTurn");
        }
        result.putArray("content")
                .addObject()
                .put("type", "tool_use")
                .put("id", "use" + turn)
                .put("name", tool.path("name").asText())
                .set("input", Arguments.required(tool.path("inputSchema"), policy.text(), 0));
        return result.put("stopReason", "toolUse");
    }
}
