package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.schema.Validity;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a sampling request says, beyond its shape. */
final class SamplingRules {
    static final String NO_SAMPLING = "The server asked for no sampling.";

    static final List<Rule> ALL = List.of(
            rule(
                            "sampling.capabilities",
                            "Sampling offers tools, or asks for context, only where the client declared that")
                    .enforces("sampling.tools-capability", "sampling.include-context")
                    .fedBy("tools.")
                    .whenNoToolShowsIt(NO_SAMPLING)
                    .judgesUse()
                    .onInputRequests(request -> request.is(ClientMethod.SAMPLING), SamplingRules::judgeCapabilities),
            rule(
                            "sampling.tool-results",
                            "Each use of a tool is followed by a message with its result, and with nothing else")
                    .enforces(
                            "sampling.tool-results-alone",
                            "sampling.tool-results-matched",
                            "sampling.tool-result-structured")
                    .fedBy("sampling.")
                    .whenNoToolShowsIt("No message to a model used a tool.")
                    .judgesUse()
                    .onInputRequests(SamplingRules::usesTools, SamplingRules::judgeToolResults));

    private SamplingRules() {}

    private static void judgeCapabilities(InputRequest request, RuleContext context) {
        if (request.offersUndeclaredTools()) {
            context.report(context.about(
                            request,
                            Verdict.FAIL,
                            "The request has tools or toolChoice, and the client did not declare sampling.tools. Look at its capabilities first.")
                    .breaking("sampling.tools-capability"));
        } else if (request.params().path("includeContext").asText().matches("thisServer|allServers")
                && !request.declared().path("sampling").has("context")) {
            context.report(context.about(
                            request,
                            Verdict.WARN,
                            "includeContext asks for what the client did not declare, and is deprecated. Leave it out.")
                    .asAdvice()
                    .breaking("sampling.include-context"));
        }
    }

    private static boolean usesTools(InputRequest request) {
        return request.is(ClientMethod.SAMPLING)
                && Json.elements(request.params().path("messages"))
                        .anyMatch(message -> !blocks(message, "tool_use").isEmpty()
                                || !blocks(message, "tool_result").isEmpty());
    }

    private static void judgeToolResults(InputRequest request, RuleContext context) {
        JsonNode messages = request.params().path("messages");
        for (int at = 0; at <= messages.size(); at++) {
            JsonNode message = messages.path(at);
            List<JsonNode> uses = blocks(messages.path(at - 1), "tool_use");
            List<JsonNode> results = blocks(message, "tool_result");
            if (!results.isEmpty()
                    && results.size() < message.path("content").size()
                    && message.path("content").isArray()) {
                context.report(context.about(
                                request,
                                Verdict.FAIL,
                                "Message " + at
                                        + " mixes tool results with other content, which models' APIs refuse. Give the results a message of their own.")
                        .breaking("sampling.tool-results-alone"));
            } else if (!idsOf(uses, "id").equals(idsOf(results, "toolUseId"))
                    || (!results.isEmpty() && !message.path("role").asText().equals("user"))) {
                context.report(context.about(
                                request,
                                Verdict.FAIL,
                                "Message " + at
                                        + " is not a user's message with one tool_result for each tool_use of the message before it. Match each id with a toolUseId.")
                        .breaking("sampling.tool-results-matched"));
            } else {
                results.forEach(result -> judgeStructured(result, uses, request, context));
            }
        }
    }

    private static void judgeStructured(
            JsonNode result, List<JsonNode> uses, InputRequest request, RuleContext context) {
        uses.stream()
                .filter(use -> use.path("id").equals(result.path("toolUseId"))
                        && result.has("structuredContent")
                        && !result.path("isError").asBoolean())
                .flatMap(use -> Json.elements(request.params().path("tools"))
                        .filter(tool -> tool.path("name").equals(use.path("name"))))
                .map(tool -> tool.path("outputSchema"))
                .filter(JsonNode::isObject)
                .map(schema -> context.answers()
                        .tools()
                        .schemas()
                        .judgeOfValues(schema, false)
                        .apply(result.path("structuredContent")))
                .filter(Validity.Invalid.class::isInstance)
                .findFirst()
                .ifPresent(invalid -> context.report(context.about(
                                request,
                                Verdict.WARN,
                                "The structuredContent of a tool_result does not fit the outputSchema of its tool.")
                        .asAdvice()
                        .breaking("sampling.tool-result-structured")));
    }

    private static Set<JsonNode> idsOf(List<JsonNode> blocks, String member) {
        return blocks.stream().map(block -> block.path(member)).collect(Collectors.toSet());
    }

    private static List<JsonNode> blocks(JsonNode message, String type) {
        JsonNode content = message.path("content");
        return (content.isArray() ? Json.elements(content) : Stream.of(content))
                .filter(block -> block.path("type").asText().equals(type))
                .toList();
    }
}
