package dev.mcpconformance.internal.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;

/** Answers the server's own requests. */
@FunctionalInterface
public interface Responder {
    /** A correct client that has no roots, and whose user declines everything. */
    Responder DECLINING = Responder::decline;

    Frame answer(Message request);

    private static Frame decline(Message request) {
        ObjectNode reply = Json.object().put("jsonrpc", "2.0");
        reply.set("id", request.id().json());
        switch (request.method()) {
            case "ping" -> reply.putObject("result");
            case "roots/list" -> reply.putObject("result").putArray("roots");
            case "elicitation/create" -> reply.putObject("result").put("action", "decline");
            case "sampling/createMessage" ->
                reply.putObject("error").put("code", -1).put("message", "The user declined");
            default ->
                reply.putObject("error").put("code", ErrorCode.METHOD_NOT_FOUND).put("message", "Method not found");
        }
        return Frame.of(reply);
    }
}
