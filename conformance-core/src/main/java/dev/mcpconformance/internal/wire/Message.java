package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A JSON object that was meant as a JSON-RPC message, however faulty. What every rule asks of it is read once.
 *
 * @param method empty for a reply
 */
public record Message(
        Frame frame,
        JsonNode json,
        Id id,
        String method,
        boolean isReply,
        JsonNode params,
        JsonNode result,
        JsonNode error) {
    public Message(Frame frame, JsonNode json) {
        this(
                frame,
                json,
                Id.from(json.path("id")),
                json.path("method").asText(""),
                !json.has("method") || json.has("result") || json.has("error"),
                json.path("params"),
                json.path("result"),
                json.path("error"));
    }

    /** Also true for a notification that wrongly has an id. */
    public boolean isNotification() {
        return !isReply() && (id().isNullOrAbsent() || method().startsWith("notifications/"));
    }

    public boolean isRequest() {
        return !isReply() && !isNotification();
    }

    public boolean isError() {
        return !error.isMissingNode() && !error.isNull();
    }

    public boolean hasErrorCode(int code) {
        return isError() && error().path("code").asInt() == code;
    }

    /** A result that neither reports a failed tool call nor asks for more. */
    public boolean isSuccess() {
        return !isError()
                && !result.isMissingNode()
                && !result().path("isError").asBoolean()
                && !asksForInput();
    }

    public boolean asksForInput() {
        return "input_required".equals(result().path("resultType").textValue());
    }

    /** A poll of a task of 2026-07-28, read as the reply of the task's call. It has neither result nor error until the task has ended. */
    public Message asOutcomeOfItsTask() {
        return isError()
                ? this
                : new Message(frame, json, id, method, isReply, params, result.path("result"), result.path("error"));
    }

    /** The result or the error, whichever it has. */
    public JsonNode answer() {
        return isError() ? error() : result();
    }

    /** False if it was pieced together from broken JSON or a line of text, so that its envelope proves nothing. */
    public boolean isIntact() {
        return frame.isJson() && !frame.has(Flaw.AMID_TEXT);
    }
}
