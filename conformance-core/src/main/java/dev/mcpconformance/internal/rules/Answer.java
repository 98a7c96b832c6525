package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.shape.Inspection;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * A request that is valid in the connection's revision, and the intact reply that carried its id or can be no other's.
 *
 * @param alone whether the reply cannot be another's with a wrong id: no other request was in flight, and no ids have been mixed up
 * @param newTools the tools in a listing that the connection had not shown before
 */
record Answer(
        Exchange request,
        String place,
        Message reply,
        Revision revision,
        boolean alone,
        Inspection inspection,
        List<JsonNode> newTools) {
    boolean isResult() {
        return !reply.isError() && result().isObject();
    }

    JsonNode result() {
        return reply.result();
    }

    String resultType() {
        return revision.era() == Era.STATELESS && result().path("resultType").isTextual()
                ? result().path("resultType").asText()
                : "complete";
    }

    /** The method whose result this is: for the outcome of a task, that of the call which started it. */
    String method() {
        return methodAnsweredBy(request);
    }

    static String methodAnsweredBy(Exchange request) {
        return (request.method().equals("tasks/result") || request.pollsForItsOutcome() ? request.call() : request)
                .method();
    }

    /** A tool's own final answer. */
    boolean isToolResult() {
        return method().equals("tools/call") && isResult() && resultType().equals("complete") && !result().has("task");
    }

    /** The tool, prompt or resource that was asked for. */
    Optional<String> subject() {
        return subjectOf(request);
    }

    static Optional<String> subjectOf(Exchange request) {
        return Optional.ofNullable(request.call()
                .params()
                .path(request.method().equals("resources/read") ? "uri" : "name")
                .textValue());
    }

    /** The client's capabilities, in the era where each request has them. */
    JsonNode clientCapabilities() {
        return request.params().path("_meta").path(MetaKey.CLIENT_CAPABILITIES);
    }

    /** Whether this is the request's own argument or URI handed back, so that what is wrong with it is the client's doing. */
    boolean echoes(JsonNode value) {
        return echoes(request, value);
    }

    static boolean echoes(Exchange request, JsonNode value) {
        return !request.isSentBy(Label.WRITTEN)
                && value.isValueNode()
                && Stream.of("arguments", "uri")
                        .flatMap(member -> valuesIn(request.call().params().path(member)))
                        .anyMatch(sent -> Json.areEqual(sent, value)
                                || (sent.isTextual() && value.isTextual() && spoils(sent.asText(), value.asText())));
    }

    /** A plain word spoils a URI only in the place of its scheme, and text with a space spoils it anywhere. */
    private static boolean spoils(String sent, String value) {
        return (!sent.isEmpty() && !sent.contains(":") && value.startsWith(sent + "/"))
                || (sent.strip().contains(" ") && value.contains(sent));
    }

    private static Stream<JsonNode> valuesIn(JsonNode node) {
        return Stream.concat(
                Stream.of(node), StreamSupport.stream(node.spliterator(), false).flatMap(Answer::valuesIn));
    }

    List<Evidence> exhibits() {
        return List.of(Exhibits.sent(request.sent()), Exhibits.received(request, reply));
    }

    Finding fail(String cause) {
        return Finding.fail(cause, exhibits());
    }

    Finding warn(String cause) {
        return Finding.warn(cause, exhibits());
    }
}
