package dev.mcpconformance.internal.calls;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One entry of a calls file, with its references not yet filled in.
 *
 * @param name no other entry of the file has it
 * @param place the file and the line
 * @param target the tool's name, the prompt's name or the resource's URI
 * @param arguments empty to derive them
 * @param answers what the user answers to each elicitation, in order
 * @param skip the reason not to make the call
 */
public record Example(
        String name,
        String place,
        Kind kind,
        String target,
        Optional<JsonNode> arguments,
        Use use,
        Outcome outcome,
        Map<JsonPointer, JsonNode> expect,
        Map<String, JsonPointer> keep,
        List<JsonNode> answers,
        List<Notice> notifies,
        Optional<String> skip) {
    /**
     * A notification that the call must cause.
     *
     * @param uri the resource that it must be about
     */
    public record Notice(String method, Optional<String> uri) {
        public static final String UPDATED = "notifications/resources/updated";
    }

    /** What is called. */
    public enum Kind {
        TOOL,
        RESOURCE,
        PROMPT;

        /** The member of an entry that names one. */
        public String member() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What the user allows. Each includes those before it. */
    public enum Use {
        ONCE,
        REPEAT,
        EXPLORE
    }

    /** How the call must end. */
    public enum Outcome {
        SUCCESS,
        /** A JSON-RPC error, or a result with isError. */
        ERROR,
        ANY
    }

    public boolean calls(Kind what, String named) {
        return kind == what && target.equals(named);
    }

    /** The names that it needs values for. */
    public List<String> references() {
        Stream<JsonNode> uri = kind == Kind.RESOURCE ? Stream.of(TextNode.valueOf(target)) : Stream.empty();
        return Stream.of(
                        uri,
                        arguments.stream(),
                        expect.values().stream(),
                        answers.stream(),
                        notifies.stream()
                                .flatMap(notice -> notice.uri().stream())
                                .<JsonNode>map(TextNode::valueOf))
                .flatMap(values -> values)
                .flatMap(References::in)
                .distinct()
                .toList();
    }
}
