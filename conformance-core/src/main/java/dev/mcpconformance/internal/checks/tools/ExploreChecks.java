package dev.mcpconformance.internal.checks.tools;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Expectation;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Case;
import dev.mcpconformance.internal.inputs.Cases;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.schema.JsonSchemas;
import dev.mcpconformance.internal.schema.Validity;
import dev.mcpconformance.internal.survey.Explorer;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;

/** Tools that may be explored get many arguments. The rules find a crash, and judge the results. */
public final class ExploreChecks {
    private static final String EXPLORE = "tools.explore";

    public static final List<Check> ALL = List.of(
            check(EXPLORE, "A tool takes any arguments that fit its schema")
                    .detail(
                            "Tries each optional member, enum value, bound and branch, odd strings and arrays, and a few cases from the seed. A crash fails, silence warns, and a refusal is no fault.")
                    .verifies("response.one-per-request")
                    .needs(Need.CHANGE_OF_STATE)
                    .run(server -> {
                        Random random = server.random();
                        explore(server, EXPLORE, cases -> cases.valid(random), call -> {});
                    }),
            check(Label.BAD_ARGUMENTS, "A tool refuses arguments that break its schema")
                    .detail(
                            "Leaves out a member, or gives it the wrong type or a value out of bounds. A crash fails, silence warns, and serving the call is advice.")
                    .verifies("tools.validate-input", "response.one-per-request")
                    .needs(Need.CHANGE_OF_STATE)
                    .run(ExploreChecks::breakSchemas));

    private ExploreChecks() {}

    private static void explore(
            Probe server, String check, Function<Cases, List<Case>> cases, Consumer<Explorer.Call> served) {
        server.survey().require("tools");
        Explorer explorer = server.survey().tools().explorer();
        if (explorer.tools().isEmpty()) {
            throw server.survey().tools().lacking("No tool may be explored.");
        }

        Explorer.Round round = explorer.explore(check, cases, call -> {
            if (call.exchange().waited().isPresent()) {
                server.expect(call.exchange(), again -> judgeSilence(call, again));
            } else if (call.exchange().isSuccess() && call.exchange().result().isObject()) {
                served.accept(call);
            }
        });
        if (!round.cutShort().isEmpty()) {
            server.tally().skipped(new Skip(Skip.Reason.NOT_ALLOWED, overBudget(round.cutShort())));
        }
        if (round.calls() == 0) {
            throw Halt.notApplicable("No tool that may be explored, and that answers, has such arguments.");
        }
        server.note(
                round.calls() + " calls were made, of " + round.tools() + (round.tools() == 1 ? " tool." : " tools."));
    }

    private static String overBudget(List<String> tools) {
        return "The budget ran out for " + Json.quote(Excerpts.cut(tools.get(0), 60))
                + (tools.size() > 1 ? " and " + (tools.size() - 1) + " more" : "")
                + ". --max-cases allows more calls, and --explore and --timeout more time.";
    }

    private static Optional<Finding> judgeSilence(Explorer.Call call, Exchange sent) {
        return Optional.of(sent)
                .filter(any -> sent.waited().isPresent() && sent.isCancelled())
                .map(silent -> silent.call() != silent
                        ? Faults.silentTask(silent).about(call.tool().name())
                        : Faults.warning(
                                        "No reply and no progress came for a whole timeout, after "
                                                + call.variation().describe()
                                                + ". Check that the handler returns, and that no child process of its own reads stdin. If it is only slow, report progress or raise --timeout.",
                                        silent)
                                .about(call.tool().name()))
                .map(silence -> Faults.afterAnAnswer(sent, silence));
    }

    /** It is advice, so one call is enough to show it. */
    private static void breakSchemas(Probe server) {
        List<Explorer.Call> served = new ArrayList<>();
        explore(server, Label.BAD_ARGUMENTS, Cases::invalid, call -> {
            if (served.isEmpty() && !call.variation().onlyGivesNull() && breaksItsSchema(call)) {
                served.add(call);
            }
        });
        served.forEach(call -> server.expect(
                call.exchange(),
                // A success that was taken for its reply may have turned out to be another request's.
                Expectation.noSuccess(sent -> Faults.warning(
                                "The server ran " + call.variation().describe()
                                        + ". Check arguments against the inputSchema.",
                                sent)
                        .asAdvice()
                        .breaking("tools.validate-input"))));
    }

    private static boolean breaksItsSchema(Explorer.Call call) {
        return new JsonSchemas()
                        .judgeOfValues(call.tool().inputSchema(), true)
                        .apply(call.variation().arguments())
                instanceof Validity.Invalid;
    }
}
