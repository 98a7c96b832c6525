package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.HostLimit;
import dev.mcpconformance.internal.spec.Revision;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Tools that the specification allows, and that hosts or models' APIs refuse, drop or rewrite. */
final class HostRules {
    private static final String PAGE = "server/tools#tool";

    static final List<Rule> ALL = List.of(
            onTools(
                    rule("hosts.tool-name", "Hosts take the characters and the length of each tool's name")
                            .detail("A name that tools.name reports is left to that rule."),
                    HostNames::ofTool),
            onInputSchemas(
                    rule("hosts.property-name", "Hosts take the names of each tool's arguments"),
                    (schema, revision) -> HostNames.ofProperties(schema)),
            onInputSchemas(
                    rule("hosts.root-union", "An input schema keeps unions and conditions below its root"),
                    (schema, revision) -> HostSchemas.ofRoot(schema)),
            onInputSchemas(
                    rule("hosts.array-items", "Each array in an input schema has one schema for its items"),
                    (schema, revision) -> HostSchemas.ofArrays(schema)),
            onInputSchemas(
                    rule("hosts.schema-rewritten", "An input schema reaches the model with its meaning")
                            .detail("It advises on a large schema, a property that is just true, and a required name"
                                    + " with no property."),
                    HostSchemas::ofRewrites),
            onTools(
                    rule("hosts.description", "Each tool has a description that hosts pass on whole"),
                    (tool, revision) -> ofDescription(tool.path("description"))),
            rule("hosts.tool-count", "All the server's tools fit into one request to a model")
                    .see(PAGE)
                    .fedBy("tools.list")
                    .whenUnseen("No list of tools was read to its end.")
                    .observes(ToolCount::new));

    private HostRules() {}

    private static Rule onTools(Rule.Builder rule, BiFunction<JsonNode, Revision, Stream<Breach>> judge) {
        return ToolRules.onTools(rule.see(PAGE), (tool, context) -> {
            // A tool without a name is for tools.definition.
            if (tool.json().path("name").isTextual()) {
                Breach.finding(
                                judge.apply(tool.json(), tool.listing().revision())
                                        .toList(),
                                cause -> tool.finding(Verdict.WARN, cause))
                        .ifPresent(context::report);
            }
        });
    }

    /** No model is shown an output schema. An input schema that is not of an object is for tools.schema-object. */
    private static Rule onInputSchemas(Rule.Builder rule, BiFunction<JsonNode, Revision, Stream<Breach>> judge) {
        return onTools(rule, (tool, revision) -> {
            JsonNode schema = tool.path("inputSchema");
            return schema.path("type").asText().equals("object") ? judge.apply(schema, revision) : Stream.empty();
        });
    }

    /** One that is no string, such as null, is for tools.definition. */
    private static Stream<Breach> ofDescription(JsonNode description) {
        if (description.isMissingNode() || "".equals(description.textValue())) {
            return Breach.of(
                    HostLimit.Kind.DESCRIPTION_MISSING,
                    limit -> true,
                    () -> "The tool has no description.",
                    "Say what the tool does, and when to use it.")
                    .stream();
        }
        int length = description.isTextual() ? description.asText().length() : 0;
        return Breach.ofAmount(
                HostLimit.Kind.DESCRIPTION_LENGTH,
                length,
                () -> "The description has " + length + " characters.",
                most -> "Keep it to " + most + ", with what matters most at the start.")
                .stream();
    }
}
