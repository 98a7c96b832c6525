package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.ListKind;
import dev.mcpconformance.internal.probe.Listing;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.probe.ToolSurvey;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.shape.Mismatch;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Listing and calling tools. */
final class ToolChecks {
    static final List<Check> ALL = List.of(
            check("tools.list", "tools/list is answered with an array of tools")
                    .verifies("tools.list-result", "tools.list-answered", "response.one-per-request")
                    // First to need the survey, so that a list which goes past a limit is reported here.
                    .at(Check.Stage.EARLY)
                    .run(server -> {
                        server.requireCapability("tools");
                        Listing listing = server.survey().listing(ListKind.TOOLS);
                        server.expect(listing.first(), ToolChecks::judgeListing);
                        if (!listing.last().equals(listing.first())) {
                            server.expect(listing.last(), Faults::silence);
                        }
                        ListChecks.judgeRefusal(server, listing);
                    }),
            check("tools.call", "A tool call that succeeds has content")
                    .detail(
                            "Calls the named tools, and those that declare readOnlyHint: true and openWorldHint: false. A tool that only ever reports an internal error warns, and so do unasked calls of which none is ever answered.")
                    .verifies("tools.call-result")
                    .during(Visit.SECOND)
                    .run(server -> {
                        ToolSurvey tools = server.survey().tools();
                        List<Sample> succeeded = tools.succeeded();
                        server.requireCapability("tools");
                        tools.broken().forEach(call -> server.report(broken(call)));
                        awaitAnyAnswer(server);
                        if (succeeded.isEmpty()) {
                            throw tools.lacking("No tool call succeeded.");
                        }
                        succeeded.stream()
                                .filter(ToolChecks::lacksContent)
                                .findFirst()
                                .ifPresent(sample -> server.report(Finding.fail(
                                                "result.content of "
                                                        + sample.question().label() + " is "
                                                        + Json.describe(
                                                                sample.answer().path("content"))
                                                        + ". It must be an array, even beside structuredContent.",
                                                List.of(Evidence.of("result", Excerpts.of(sample.answer()))))
                                        .telling(Mismatch.story(
                                                "/result/content",
                                                sample.answer().path("content")))));
                    }),
            check("tools.unknown", "A call of an unknown tool gets a JSON-RPC error")
                    .see("server/tools#error-handling")
                    .run(server -> {
                        server.requireCapability("tools");
                        Exchange call = server.ask(Question.unknownTool(0));
                        if (call.result().isObject()) {
                            String how = call.isSuccess() ? "a successful result" : "a result with isError";
                            server.warn(
                                    "A tool that does not exist got " + how
                                            + ", as if it had run. Answer with error -32602.",
                                    call);
                        }
                    }));

    private ToolChecks() {}

    private static Optional<Finding> judgeListing(Exchange listing) {
        JsonNode tools = listing.result().path("tools");
        if (listing.result().isObject() && !tools.isArray()) {
            return Optional.of(Finding.fail(
                            "result.tools is " + Json.describe(tools) + ". It must be an array.", Exhibits.of(listing))
                    .telling(Mismatch.story("/result/tools", tools))
                    .breaking("tools.list-result"));
        }
        return Faults.silence(listing);
    }

    private static Finding broken(Exchange call) {
        return Finding.warn(
                        "Every call of this tool ended in an error of its own: "
                                + ToolErrors.quote(call.reply().orElseThrow())
                                + ". Fix what it throws. If it only refuses these arguments, say so in a result with isError.",
                        Exhibits.of(call))
                .about(call.params().path("name").asText());
    }

    /** An unasked call is cancelled after a second. If that befell them all, each gets a whole timeout until one is answered. */
    private static void awaitAnyAnswer(Probe server) {
        ToolSurvey tools = server.survey().tools();
        List<Evidence> silent = new ArrayList<>();
        for (Question question : tools.neverEnding()) {
            Exchange call = server.attempt(question);
            tools.noteCall(call);
            if (call.waited().isEmpty()) {
                return;
            }
            silent.addAll(Exhibits.of(call));
        }
        if (!silent.isEmpty()) {
            server.report(Finding.warn(
                    "No tool that the kit called gave a reply or progress for a whole timeout, so a client that calls one hangs. Check that each handler returns. If it is only slow, report progress or raise --timeout.",
                    silent));
        }
    }

    private static boolean lacksContent(Sample call) {
        boolean isFinal = call.answer().path("resultType").asText("complete").equals("complete");
        return call.answer().isObject()
                && isFinal
                && !call.answer().path("content").isArray();
    }
}
