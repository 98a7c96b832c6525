package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.schema.JsonSchemas;
import dev.mcpconformance.internal.schema.Misfit;
import dev.mcpconformance.internal.schema.Validity;
import dev.mcpconformance.internal.shape.Mismatch;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What tools say of themselves, and whether their results keep to it. */
final class ToolRules {
    private static final int LONGEST_NAME = 128;
    private static final int LARGEST_COPY = 1 << 20;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_.-]*+");
    private static final List<String> SCHEMAS = List.of("inputSchema", "outputSchema");

    static final List<Rule> ALL = List.of(
            onTools(
                    rule("jsonschema.valid", "Each tool's schemas are valid in their dialect")
                            .detail(
                                    "A $ref that points at nothing warns. A schema in an unknown dialect is not judged.")
                            .enforces("jsonschema.valid", "tools.input-schema-valid"),
                    ToolRules::judgeSchemas),
            onTools(
                    rule("jsonschema.prefer-2020-12", "Schemas are in JSON Schema 2020-12")
                            .enforces("jsonschema.prefer-2020-12"),
                    ToolRules::judgeDialects),
            onTools(
                    rule("tools.name", "A tool's name is short and plain")
                            .enforces("tools.name-length", "tools.name-characters"),
                    ToolRules::judgeName),
            onTools(
                    rule("tools.header-annotation", "x-mcp-header names a header, once, on a plain property")
                            .enforces(
                                    "tools.header-name",
                                    "tools.header-unique",
                                    "tools.header-type",
                                    "tools.header-reachable"),
                    HeaderAnnotations::judge),
            rule("tools.structured-conforms", "Structured content fits the tool's output schema")
                    .detail("A result with isError is not held to the schema.")
                    .enforces("tools.structured-conforms")
                    .fedBy("tools.")
                    .whenNoToolShowsIt("No tool with an outputSchema succeeded.")
                    .judgesUse()
                    .observes(Conforms::new),
            rule("tools.structured-text-copy", "Structured content comes with a copy as text")
                    .enforces("tools.structured-text-copy")
                    .fedBy("tools.")
                    .whenNoToolShowsIt("No tool returned structured content.")
                    .judgesUse()
                    .onAnswers(ToolRules::hasSmallStructuredContent, (answer, context) -> {
                        if (!hasTextCopy(answer.result())) {
                            // With other content, such a client still has an answer to give its model.
                            context.report(answer.warn(
                                            "No text block holds the structuredContent as JSON, so a client that reads only content misses it. Add one.")
                                    .asAdviceIf(!answer.result().path("content").isEmpty())
                                    .about(answer.subject().orElse("")));
                        }
                    }),
            rule("ping.during-call", "A slow call does not keep the server from answering a ping")
                    .detail(
                            "The kit pings beside each call that takes a while. In 2026-07-28 it sends server/discover.")
                    .see("basic/utilities/ping")
                    .whenNoToolShowsIt("No call ran for long enough to show it.")
                    .judgesUse()
                    .observes(BlockedPings::new),
            rule("tools.embedded-capability", "A server whose tools embed resources declares resources")
                    .enforces("tools.embedded-capability")
                    .fedBy("tools.")
                    .whenNoToolShowsIt("No tool returned an embedded resource.")
                    .onAnswers(
                            answer -> answer.isToolResult()
                                    && blocks(answer.result(), "resource")
                                            .findAny()
                                            .isPresent(),
                            (answer, context) -> {
                                if (context.negotiated()
                                        .serverCapabilities()
                                        .filter(declared -> !declared.has("resources"))
                                        .isPresent()) {
                                    context.report(answer.warn(
                                                    "The result embeds a resource, and the server has no resources capability to read it with.")
                                            .asAdvice());
                                }
                            }));

    private ToolRules() {}

    /** One tool in a listing. */
    record Listed(JsonNode json, Answer listing) {
        Finding finding(Verdict verdict, String cause) {
            List<Evidence> evidence =
                    List.of(Exhibits.sent(listing.request().sent()), Evidence.of("tool", Excerpts.of(json, cause)));
            return Finding.of(verdict, cause, evidence).about(json.path("name").asText());
        }
    }

    private static void judgeDialects(Listed tool, RuleContext context) {
        SCHEMAS.stream()
                .filter(member -> tool.json().path(member).path("$schema").isTextual()
                        && !JsonSchemas.usesDefaultDialect(tool.json().path(member)))
                .min(Comparator.comparing(
                        member -> JsonSchemas.usesCommonDialect(tool.json().path(member))))
                .ifPresent(member -> {
                    JsonNode schema = tool.json().path(member);
                    boolean isCommon = JsonSchemas.usesCommonDialect(schema);
                    String cause = member + " is in the dialect " + Excerpts.of(schema.path("$schema"))
                            + (isCommon ? "" : ", which the validator of the TypeScript SDK refuses")
                            + ". Clients need to support only 2020-12, so prefer it.";
                    context.report(tool.finding(Verdict.WARN, cause).asAdviceIf(isCommon));
                });
    }

    static Rule onTools(Rule.Builder rule, BiConsumer<Listed, RuleContext> judge) {
        return rule.fedBy("tools.list")
                .whenUnseen("The server listed no tool.")
                .onAnswers(
                        answer -> !answer.newTools().isEmpty(),
                        (answer, context) ->
                                answer.newTools().forEach(tool -> judge.accept(new Listed(tool, answer), context)));
    }

    private static void judgeSchemas(Listed tool, RuleContext context) {
        for (String member : SCHEMAS) {
            JsonNode schema = tool.json().path(member);
            Validity validity =
                    schema.isObject() ? context.answers().tools().schemas().judgeSchema(schema) : new Validity.Valid();
            if (validity instanceof Validity.Invalid invalid) {
                JsonNode wrong = schema.at(invalid.pointer());
                context.report(tool.finding(
                                Verdict.FAIL,
                                "/" + member + invalid.pointer() + " is " + Json.describe(wrong)
                                        + ", which is not valid in "
                                        + (schema.has("$schema")
                                                ? "the schema's dialect"
                                                : "JSON Schema 2020-12, the default")
                                        + ". " + invalid.problem() + ".")
                        .showing(
                                Symptom.SHAPE, Mismatch.habit("/result/tools/0/" + member + invalid.pointer(), wrong)));
            } else if (validity instanceof Validity.Undecided undecided) {
                context.tally().note("A schema was not judged, since " + undecided.reason() + ".");
            }
            JsonSchemas.danglingReference(schema)
                    .ifPresent(
                            part -> context.report(
                                    tool.finding(
                                            Verdict.WARN,
                                            "/" + member + part.pointer() + " refers to "
                                                    + Excerpts.of(part.schema().path("$ref"))
                                                    + ", which is not in the schema, so no client can compile it. Include the definition.")));
        }
    }

    private static void judgeName(Listed tool, RuleContext context) {
        String name = tool.json().path("name").textValue();
        if (name != null && (name.isEmpty() || name.length() > LONGEST_NAME)) {
            context.report(tool.finding(
                            Verdict.WARN,
                            "The name has " + name.length() + " characters. Keep it from 1 to " + LONGEST_NAME + ".")
                    .breaking("tools.name-length"));
        } else if (name != null && !NAME.matcher(name).matches()) {
            context.report(tool.finding(
                            Verdict.WARN,
                            "The Claude API, Claude Desktop and the OpenAI API refuse names like this one. Keep to ASCII letters, digits, '_' and '-'.")
                    .breaking("tools.name-characters"));
        }
    }

    private static boolean hasSmallStructuredContent(Answer answer) {
        return answer.isToolResult()
                && answer.reply().isSuccess()
                && answer.result().path("content").isArray()
                && answer.result().path("structuredContent").isContainerNode()
                && answer.inspection().mismatches().isEmpty()
                && answer.reply().frame().size() <= LARGEST_COPY;
    }

    /** SDKs wrap a value that is no object in a single member, and copy the bare value. */
    private static boolean hasTextCopy(JsonNode result) {
        JsonNode structured = result.path("structuredContent");
        boolean mayBeWrapped =
                structured.size() == 1 && !structured.elements().next().isObject();
        return blocks(result, "text")
                .map(block -> block.path("text").asText())
                .anyMatch(text -> mayBeWrapped || isCopy(text, structured));
    }

    private static boolean isCopy(String text, JsonNode structured) {
        try {
            return JsonReader.DEFAULT
                    .tryRead(text)
                    .filter(copy -> Json.areEqual(copy, structured)
                            || (structured.size() == 1
                                    && Json.areEqual(copy, structured.elements().next())))
                    .isPresent();
        } catch (LimitExceeded tooDeepToTell) {
            return true;
        }
    }

    private static Stream<JsonNode> blocks(JsonNode result, String type) {
        return Json.elements(result.path("content"))
                .filter(block -> block.path("type").asText().equals(type));
    }

    private static final class Conforms implements Observer {
        private static final int RESULTS_OF_A_TOOL = 300;

        private final RuleContext context;
        /** For each tool, the hashes of the results that were judged. */
        private final Map<String, Set<Integer>> judged = new HashMap<>();

        private final Set<String> undecidable = new HashSet<>();

        Conforms(RuleContext context) {
            this.context = context;
        }

        @Override
        public void settled(Exchange exchange) {
            context.answers()
                    .settled()
                    .filter(answer -> answer.alone()
                            && answer.isToolResult()
                            && answer.reply().isSuccess()
                            && answer.result().has("content"))
                    .filter(answer -> answer.inspection()
                            .mismatches("tools.structured-object")
                            .isEmpty())
                    .ifPresent(answer -> answer.subject()
                            .filter(tool -> context.answers().tools().hasOutputSchema(tool)
                                    && !undecidable.contains(tool)
                                    && isNew(tool, answer))
                            .ifPresent(tool -> judge(answer, tool)));
        }

        private boolean isNew(String tool, Answer answer) {
            Set<Integer> seen = judged.computeIfAbsent(tool, first -> new HashSet<>());
            return seen.size() < RESULTS_OF_A_TOOL
                    && seen.add(answer.result().path("structuredContent").hashCode());
        }

        private void report(Answer answer, String tool, String cause) {
            List<Evidence> listing =
                    context.negotiated().listing().map(Exhibits::sent).stream().toList();
            context.report(Finding.fail(cause, Exhibits.join(listing, answer.exhibits()))
                    .about(tool));
        }

        private void judge(Answer answer, String tool) {
            JsonNode structured = answer.result().path("structuredContent");
            if (structured.isMissingNode()) {
                report(
                        answer,
                        tool,
                        "The tool has an outputSchema, and its result has no structuredContent. Return it, or drop the schema.");
                return;
            }
            Validity validity = context.answers().tools().judgeOutput(tool, structured, answer.revision());
            if (validity instanceof Validity.Invalid invalid
                    && invalid.isOfTheValue()
                    && answer.echoes(structured.at(invalid.pointer()))) {
                return;
            }
            if (validity instanceof Validity.Invalid invalid) {
                report(
                        answer,
                        tool,
                        "/result/structuredContent" + invalid.pointer() + " "
                                + Misfit.describe(
                                        invalid,
                                        structured,
                                        context.answers().tools().outputSchemaOf(tool))
                                + ". Make the result and the tool's outputSchema agree.");
            } else if (validity instanceof Validity.Undecided undecided) {
                undecidable.add(tool);
                String why = "A result could not be held against its schema, since " + undecided.reason() + ".";
                context.tally().skipped(Skip.notApplicable(why));
                // Another tool's result may make this rule pass.
                context.tally().note(why);
            } else {
                context.judged();
            }
        }
    }
}
