package dev.mcpconformance.internal.checks.tools;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.features.ListChecks;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.shape.Mismatch;
import dev.mcpconformance.internal.survey.Listing;
import dev.mcpconformance.internal.survey.ToolSurvey;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Listing and calling tools. */
public final class ToolChecks {
    public static final List<Check> ALL = List.of(
            check("tools.list", "tools/list is answered with an array of tools")
                    .verifies("tools.list-result", "tools.list-answered", "response.one-per-request")
                    // First to need the survey, so that a list which goes past a limit is reported here.
                    .needs(Need.TIME_TO_LISTEN)
                    .run(server -> {
                        server.survey().require("tools");
                        Listing listing = server.survey().listing(ListKind.TOOLS);
                        server.expect(listing.first(), ToolChecks::judgeListing);

                        ListChecks.judgeRefusal(server, listing);
                    }),
            check("tools.call", "A tool call that succeeds has content")
                    .detail(
                            "Calls the named tools, and those that may be explored. A tool that only ever reports an internal error warns, and so do unasked calls of which none is ever answered.")
                    .verifies("tools.call-result")
                    .needs(Need.ANOTHER_CONNECTION)
                    .run(server -> {
                        ToolSurvey tools = server.survey().tools();
                        List<Sample> succeeded = tools.succeeded();
                        server.survey().require("tools");
                        tools.broken().forEach(call -> server.expect(call, ToolChecks::judgeBroken));
                        awaitAnyAnswer(server);
                        if (!tools.hasServedAny()) {
                            throw tools.lacking("No tool call succeeded.");
                        }
                        succeeded.stream()
                                .filter(sample -> lacksContent(sample.answer()))
                                .findFirst()
                                .ifPresent(sample ->
                                        server.expect(server.ask(sample.question()), ToolChecks::judgeContent));
                    }),
            check("tools.unknown", "A call of an unknown tool gets a JSON-RPC error")
                    .see("server/tools#error-handling")
                    .run(server -> {
                        server.survey().require("tools");
                        server.expect(
                                server.ask(Question.unknownTool(0)),
                                call -> Optional.of(call)
                                        .filter(any -> call.result().isObject())
                                        .map(any -> Faults.warning(
                                                        "A tool that does not exist got "
                                                                + (call.isSuccess()
                                                                        ? "a successful result"
                                                                        : "a result with isError")
                                                                + ", as if it had run. Answer with error -32602.",
                                                        call)
                                                .asAdvice()));
                    }));

    private ToolChecks() {}

    private static Optional<Finding> judgeListing(Exchange listing) {
        JsonNode tools = listing.result().path("tools");
        if (listing.result().isObject() && !tools.isArray()) {
            return Optional.of(Finding.fail(
                            "result.tools is " + Json.describe(tools) + ". It must be an array.", Exhibits.of(listing))
                    .showing(Symptom.SHAPE, Mismatch.habit("/result/tools", tools))
                    .breaking("tools.list-result"));
        }
        return Optional.empty();
    }

    private static Optional<Finding> judgeBroken(Exchange call) {
        return call.reply()
                .filter(ToolErrors::isInternal)
                .map(reply -> Faults.warning(
                                "Every call of this tool ended in an error of its own: " + ToolErrors.quote(reply)
                                        + ". Fix what it throws. If it only refuses these arguments, say so in a result with isError.",
                                call)
                        .about(call.name()));
    }

    /** An unasked call is cancelled after a second. If that befell them all, they get a whole timeout together. */
    private static void awaitAnyAnswer(Probe server) {
        ToolSurvey tools = server.survey().tools();
        if (tools.neverEnding().isEmpty()) {
            return;
        }
        Session session = server.session();
        Set<Exchange> calls = server.send(tools.neverEnding().stream()
                        .limit(server.survey().limits().maxInFlight())
                        .map(call -> Input.of(call).waiting(Input.Patience.BRIEF_THEN_CANCEL))
                        .toList())
                .keySet();
        boolean anyLives = session.waitUntil(
                () -> calls.stream().anyMatch(call -> session.isOver(call) || call.hadProgress()),
                server.waits().timeout());
        if (!anyLives && session.isUsable()) {
            server.report(Faults.warning(
                    "No tool that the kit called gave a reply or progress for a whole timeout, so a client that calls one hangs. Check that each handler returns. If it is only slow, report progress or raise --timeout.",
                    calls.toArray(Exchange[]::new)));
        }
        calls.stream().filter(Exchange::isAnswered).forEach(tools::noteCall);
        if (session.isUsable() && !calls.stream().allMatch(Exchange::isAnswered)) {
            // The calls may hold up the whole server, which is allowed.
            calls.stream()
                    .filter(call -> !call.isAnswered())
                    .forEach(call -> server.send(List.of(session.cancellationOf(call))));
            session.settle();
            session.end();
        }
    }

    private static Optional<Finding> judgeContent(Exchange call) {
        JsonNode content = call.result().path("content");
        return Optional.of(call)
                .filter(any -> lacksContent(call.result()))
                .map(any -> Faults.failure(
                                "result.content of " + Faults.nameOf(call) + " is " + Json.describe(content)
                                        + ". It must be an array, even beside structuredContent.",
                                call)
                        .showing(Symptom.SHAPE, Mismatch.habit("/result/content", content)));
    }

    private static boolean lacksContent(JsonNode result) {
        return result.isObject()
                && result.path("resultType").asText("complete").equals("complete")
                && !result.path("content").isArray();
    }
}
