package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.databind.JsonNode;

/** A JSON object that was meant as a JSON-RPC message, however faulty. */
public record Message(Frame frame, JsonNode json) {
    public Id id() {
        return Id.from(json.path("id"));
    }

    /** Empty for a reply. */
    public String method() {
        return json.path("method").asText("");
    }

    public JsonNode params() {
        return json.path("params");
    }

    public JsonNode result() {
        return json.path("result");
    }

    public JsonNode error() {
        return json.path("error");
    }

    public boolean isReply() {
        return !json.has("method") || json.has("result") || json.has("error");
    }

    /** Also true for a notification that wrongly has an id. */
    public boolean isNotification() {
        return !isReply() && (id().isNullOrAbsent() || method().startsWith("notifications/"));
    }

    public boolean isRequest() {
        return !isReply() && !isNotification();
    }

    public boolean isError() {
        return json.hasNonNull("error");
    }

    public boolean hasErrorCode(int code) {
        return isError() && error().path("code").asInt() == code;
    }

    /** A result that neither reports a failed tool call nor asks for more. */
    public boolean isSuccess() {
        return !isError() && json.has("result") && !result().path("isError").asBoolean() && !asksForInput();
    }

    public boolean asksForInput() {
        return "input_required".equals(result().path("resultType").textValue());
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
