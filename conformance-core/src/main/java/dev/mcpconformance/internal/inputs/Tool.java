package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.wire.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A tool, as the server lists it.
 *
 * @param hasTwin whether another tool has its name, so that a call could reach that one and no hint can be trusted
 * @param serverRunsTasks whether the server declares tasks for tool calls, in a revision that has them
 */
public record Tool(JsonNode definition, boolean hasTwin, boolean serverRunsTasks) {

    /** One for each name, in the order of the list. */
    public static Map<String, Tool> byName(List<JsonNode> listed, boolean serverRunsTasks) {
        Map<String, Tool> tools = new LinkedHashMap<>();
        listed.stream()
                .filter(definition -> definition.path("name").isTextual())
                .map(definition -> new Tool(definition, false, serverRunsTasks))
                .forEach(tool -> tools.merge(
                        tool.name(), tool, (first, twin) -> new Tool(first.definition, true, serverRunsTasks)));
        return tools;
    }

    public String name() {
        return definition.path("name").asText();
    }

    public JsonNode inputSchema() {
        return definition.path("inputSchema");
    }

    /** destructiveHint has no meaning for a read-only tool, and some SDKs set it on each. */
    public boolean isReadOnly() {
        return !hasTwin && hints("readOnlyHint", true);
    }

    public boolean declaresItselfSafe() {
        return isReadOnly() && hints("openWorldHint", false);
    }

    public boolean runsOnlyAsATask() {
        return taskSupport().equals("required");
    }

    public boolean canRunAsATask() {
        return serverRunsTasks && (runsOnlyAsATask() || taskSupport().equals("optional"));
    }

    /** False if it runs only as a task, where there are none. */
    public boolean canBeCalled() {
        return serverRunsTasks || !runsOnlyAsATask();
    }

    private String taskSupport() {
        return definition.path("execution").path("taskSupport").asText();
    }

    /** It is a task only if it has to be. */
    public Question call(JsonNode arguments, String marker) {
        Question call = Question.toolCall(name(), arguments, marker);
        return runsOnlyAsATask() ? call.asTask() : call;
    }

    /** Just what says whether it may be called, since thousands of whole definitions would fill the heap. */
    public Tool withOnlyItsHints() {
        ObjectNode hints = Json.object();
        Stream.of("name", "annotations", "execution").forEach(member -> hints.set(member, definition.path(member)));
        return new Tool(hints, hasTwin, serverRunsTasks);
    }

    /** What the schema requires, and the same each time. */
    public JsonNode derivedArguments() {
        return Arguments.required(inputSchema(), Arguments.TEXT, 0);
    }

    private boolean hints(String hint, boolean value) {
        return definition.path("annotations").path(hint).equals(BooleanNode.valueOf(value));
    }
}
