package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.schema.Subschema;
import dev.mcpconformance.internal.wire.Json;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code x-mcp-header} annotations in a tool's input schema. */
final class HeaderAnnotations {
    private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]++");
    private static final Set<String> UNFIT_TYPES = Set.of("number", "object", "array");

    private HeaderAnnotations() {}

    static void judge(ToolRules.Listed tool, RuleContext context) {
        Set<String> names = new HashSet<>();
        Subschema.walk(tool.json().path("inputSchema"), part -> {
            JsonNode header = part.schema().path("x-mcp-header");
            if (header.isMissingNode()) {
                return;
            }
            BiConsumer<String, String> fail = (requirement, problem) -> context.report(tool.finding(
                            Verdict.FAIL,
                            "The x-mcp-header at /inputSchema" + part.pointer() + " " + problem
                                    + " HTTP clients must drop this tool.")
                    .breaking(requirement));
            JsonNode type = part.schema().path("type");
            if (!header.isTextual() || !TOKEN.matcher(header.asText()).matches()) {
                fail.accept(
                        "tools.header-name", "is " + Json.describe(header) + ", which is not the name of a header.");
            } else if (!names.add(header.asText().toLowerCase(Locale.ROOT))) {
                fail.accept("tools.header-unique", "repeats the name of another, letter case aside.");
            } else if (!part.isProperty()) {
                fail.accept("tools.header-reachable", "is not reached through properties alone.");
            } else if (Stream.concat(Stream.of(type), Json.elements(type))
                    .map(JsonNode::asText)
                    .anyMatch(UNFIT_TYPES::contains)) {
                fail.accept("tools.header-type", "marks a property that is not a string, an integer or a boolean.");
            }
        });
    }
}
