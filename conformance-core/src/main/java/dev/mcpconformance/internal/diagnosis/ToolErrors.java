package dev.mcpconformance.internal.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.regex.Pattern;

/** What a tool says when a call does not succeed. */
public final class ToolErrors {
    private static final int WIDTH = 160;

    /**
     * SDKs put what a handler throws into a result with isError, as they do a refusal of its arguments. Only the words of
     * a runtime, or of an SDK's check of the output, tell the two apart.
     */
    private static final Pattern OF_A_BUG = Pattern.compile(
            "(?i:internal (server )?error|output validation|invalid structured content|no structured (content|output))"
                    + "|\\b(Reference|Attribute|Name|Import|ModuleNotFound|NotImplemented|UnboundLocal)Error\\b"
                    + "|\\b(NullPointer|NullReference|ClassCast)Exception\\b|Traceback \\(most recent call last\\)"
                    + "|Cannot read propert|is not a function|is not defined|object has no attribute|nil pointer dereference");

    private ToolErrors() {}

    /** Whether the tool itself is at fault, whatever its arguments were. */
    public static boolean isInternal(Message reply) {
        return reply.hasErrorCode(ErrorCode.INTERNAL_ERROR)
                || (!reply.isSuccess() && OF_A_BUG.matcher(words(reply)).find());
    }

    /** The error in the server's own words, on one line and in quotes. */
    public static String quote(Message reply) {
        String quoted = Json.quote(Excerpts.cut(words(reply).strip().replaceAll("\\s+", " "), WIDTH));
        return reply.isError() ? "error " + Excerpts.of(reply.error().path("code")) + " " + quoted : quoted;
    }

    private static String words(Message reply) {
        JsonNode text =
                reply.isError() ? reply.error().path("message") : reply.result().at("/content/0/text");
        return Excerpts.cut(text.asText(), 2000);
    }
}
