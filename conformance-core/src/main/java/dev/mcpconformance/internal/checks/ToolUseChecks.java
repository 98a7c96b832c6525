package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.ListKind;
import dev.mcpconformance.internal.probe.Listing;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** The names of tools, and calls that differ from the usual. Only tools that declare themselves safe get such calls. */
final class ToolUseChecks {
    static final List<Check> ALL = List.of(
            check("tools.name-unique", "No two tools share a name")
                    .enforces("tools.name-unique")
                    .run(server -> {
                        Listing tools = ListChecks.whole(ListChecks.listing(server, ListKind.TOOLS));
                        Set<String> names = new HashSet<>();
                        tools.keys().stream()
                                .filter(name -> !name.isEmpty() && !names.add(name))
                                .forEach(name -> server.report(Finding.warn(
                                                "Two tools have this name, so a client can reach only one. Rename the other.",
                                                Exhibits.of(tools.first()))
                                        .about(name)));
                    }),
            check("tools.list-order", "The same tools are listed in the same order")
                    .enforces("tools.list-order")
                    .onVisits(
                            (server, visit) -> {
                                Listing before = ListChecks.whole(ListChecks.listing(server, ListKind.TOOLS));
                                Listing now = ListChecks.whole(server.survey().listAgain(ListKind.TOOLS));
                                if (!now.keys().equals(before.keys())
                                        && Set.copyOf(now.keys()).equals(Set.copyOf(before.keys()))) {
                                    server.warn(
                                            "The same tools came in another order, which defeats the caches of clients and models. Sort them.",
                                            before.first(),
                                            now.first());
                                }
                            },
                            // Twice in a row, since an order that rotates comes round again.
                            Visit.FIRST,
                            Visit.FIRST,
                            Visit.LAST),
            ListChecks.sameEverywhere(ListKind.TOOLS),
            check("tools.no-arguments", "A tool that requires no argument can be called without arguments")
                    .see("server/tools#calling-tools")
                    .run(server -> {
                        Question usual = harmless(
                                server,
                                "requires no argument",
                                (call, tool) -> call.params().path("arguments").isEmpty());
                        Exchange bare = server.ask(Question.of(
                                "tools/call", usual.params().deepCopy().without("arguments")));
                        if (bare.reply().filter(ToolUseChecks::isRefusal).isPresent()
                                && server.ask(usual).isSuccess()) {
                            server.warn(
                                    "The call fails without arguments, which are optional, and works with empty ones. Take missing arguments for {}.",
                                    bare);
                        }
                    }),
            check("tools.validate-input", "A call without its required arguments is refused")
                    .detail("A warning, since the server may have defaults that its schema does not show.")
                    .enforces("tools.validate-input")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        Question usual = harmless(
                                server,
                                "requires an argument",
                                (call, tool) -> requiresOneWithNoDefault(tool.path("inputSchema")));
                        String what = "a call without its required arguments";
                        server.provoke(
                                usual,
                                request -> request.withObject("/params").putObject("arguments"),
                                what,
                                call -> served(
                                                call,
                                                "The server ran " + what + ". Check arguments against the inputSchema.")
                                        .map(finding -> finding.breaking("tools.validate-input")));
                    }),
            check("tools.name-case", "A tool's name in another letter case is another name")
                    .enforces("tools.name-case")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        List<String> names = ListChecks.whole(ListChecks.listing(server, ListKind.TOOLS))
                                .keys();
                        Question usual = harmless(server, "has lower-case letters in its name", (call, tool) -> {
                            String name = tool.path("name").asText();
                            return !name.equals(name.toUpperCase(Locale.ROOT))
                                    && names.stream()
                                                    .filter(name::equalsIgnoreCase)
                                                    .count()
                                            == 1;
                        });
                        if (server.survey().tools().unknownToolCalls().stream().anyMatch(Sample::isSuccess)) {
                            throw Halt.sameFault("The server reports success for any name.");
                        }
                        String other = usual.params().path("name").asText().toUpperCase(Locale.ROOT);
                        server.provoke(
                                usual,
                                request -> request.withObject("/params").put("name", other),
                                "a call of an unknown tool",
                                call -> served(
                                        call,
                                        "The server ran a tool whose name was in another letter case. Match names exactly."));
                    }));

    private ToolUseChecks() {}

    private static Question harmless(Probe server, String that, BiPredicate<Question, JsonNode> fits) {
        server.requireCapability("tools");
        return server.survey().tools().harmless().entrySet().stream()
                .filter(call -> fits.test(call.getKey(), call.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(
                        () -> server.survey().tools().lacking("No quick tool that declares itself safe " + that + "."));
    }

    private static boolean requiresOneWithNoDefault(JsonNode schema) {
        return Json.elements(schema.path("required"))
                .anyMatch(name -> !schema.path("properties").path(name.asText()).has("default"));
    }

    private static boolean isRefusal(Message reply) {
        return reply.isError() || reply.result().path("isError").asBoolean();
    }

    private static Optional<Finding> served(Exchange call, String cause) {
        return call.isSuccess()
                ? Optional.of(Finding.warn(cause, Exhibits.of(call)).asAdvice())
                : Optional.empty();
    }
}
