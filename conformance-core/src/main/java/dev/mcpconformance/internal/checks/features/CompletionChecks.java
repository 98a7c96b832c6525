package dev.mcpconformance.internal.checks.features;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.Refusal;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.survey.Offers;
import java.util.List;

/** Completion of the arguments of prompts and templates. */
public final class CompletionChecks {
    private static final String COMPLETE = "completion/complete";

    public static final List<Check> ALL = List.of(
            check("completion.complete", "The argument of a listed prompt or template can be completed")
                    .verifies("completion.result")
                    .run(server -> Sampling.tryEach(server, List.of(requireListed(server)), server::ask, "completion")),
            check("completion.unknown-prompt", "Completion for a prompt that does not exist gets error -32602")
                    .enforces("completion.unknown-prompt")
                    .run(server -> {
                        server.survey().require("completions");
                        server.survey().require("prompts");
                        Refusal.of("the completion of a prompt that does not exist", ErrorCode.INVALID_PARAMS)
                                .advised()
                                .ask(server, Offers.complete("no_such_prompt", "name"));
                    }),
            check("completion.missing-argument", "Completion without an argument gets error -32602")
                    .enforces("completion.missing-argument")
                    .needs(Need.ODD_INPUT)
                    .run(server -> Refusal.of("a completion with no argument", ErrorCode.INVALID_PARAMS)
                            .provoke(
                                    server,
                                    Question.of(
                                            COMPLETE,
                                            requireListed(server).params().without("argument")))));

    private CompletionChecks() {}

    private static Question requireListed(Probe server) {
        server.survey().require("completions");
        return server.survey()
                .offers()
                .completion()
                .orElseThrow(() -> Halt.notApplicable("No prompt or template has an argument to complete."));
    }
}
