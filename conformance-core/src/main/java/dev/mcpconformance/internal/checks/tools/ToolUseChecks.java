package dev.mcpconformance.internal.checks.tools;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Expectation;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.features.ListChecks;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.survey.Listing;
import dev.mcpconformance.internal.wire.Message;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** The names of tools, and calls that differ from the usual. Only tools that may be explored get such calls. */
public final class ToolUseChecks {
    public static final List<Check> ALL = List.of(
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
                    .run(server -> {
                        // Twice in a row, since an order that rotates comes round again.
                        sameOrder(server);
                        sameOrder(server);
                    })
                    .then(Need.ANOTHER_CONNECTION, ToolUseChecks::sameOrder),
            ListChecks.sameEverywhere(ListKind.TOOLS),
            check("tools.no-arguments", "A tool that requires no argument can be called without arguments")
                    .see("server/tools#calling-tools")
                    .run(server -> {
                        Question usual = harmless(
                                server,
                                "requires no argument",
                                call -> call.arguments().isEmpty());
                        Input bare = Input.of(usual)
                                .edited(request -> request.withObject("/params").remove("arguments"))
                                .having(Trait.of("a call without arguments", "Take missing arguments for {}."));
                        server.expect(
                                server.ask(bare),
                                call -> call.reply()
                                        .filter(ToolUseChecks::isRefusal)
                                        .map(refusal -> Faults.warning(
                                                        "The call fails without arguments, which are optional, and works with empty ones. Take missing arguments for {}.",
                                                        call)
                                                .asInferred()));
                    }),
            check("tools.name-case", "A tool's name in another letter case is another name")
                    .enforces("tools.name-case")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        List<String> names = ListChecks.whole(ListChecks.listing(server, ListKind.TOOLS))
                                .keys();
                        Question usual = harmless(server, "has lower-case letters in its name", call -> {
                            String name = call.name();
                            return !name.equals(name.toUpperCase(Locale.ROOT))
                                    && names.stream()
                                                    .filter(name::equalsIgnoreCase)
                                                    .count()
                                            == 1;
                        });
                        if (server.survey().tools().unknownToolCalls().stream().anyMatch(Sample::isSuccess)) {
                            throw Halt.sameFault("The server reports success for any name.");
                        }
                        String other = usual.name().toUpperCase(Locale.ROOT);
                        server.expect(
                                server.ask(Input.of(usual)
                                        .edited(request ->
                                                request.withObject("/params").put("name", other))
                                        .invalid("a call of an unknown tool")),
                                Expectation.noSuccess(call -> Faults.warning(
                                                "The server ran a tool whose name was in another letter case. Match names exactly.",
                                                call)
                                        .asAdvice()));
                    }));

    private ToolUseChecks() {}

    private static Question harmless(Probe server, String that, Predicate<Question> fits) {
        server.survey().require("tools");
        return server.survey().tools().variable().keySet().stream()
                .filter(fits)
                .findFirst()
                .orElseThrow(() -> server.survey().tools().lacking("No quick tool that may be explored " + that + "."));
    }

    private static void sameOrder(Probe server) {
        Listing before = ListChecks.whole(ListChecks.listing(server, ListKind.TOOLS));
        Listing now = ListChecks.whole(server.survey().listAgain(ListKind.TOOLS));
        if (!now.keys().equals(before.keys()) && Set.copyOf(now.keys()).equals(Set.copyOf(before.keys()))) {
            server.report(Faults.warning(
                    "The same tools came in another order, which defeats the caches of clients and models. Sort them.",
                    before.first(),
                    now.first()));
        }
    }

    private static boolean isRefusal(Message reply) {
        return reply.isError() || reply.result().path("isError").asBoolean();
    }
}
