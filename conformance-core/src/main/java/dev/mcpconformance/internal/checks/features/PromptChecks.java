package dev.mcpconformance.internal.checks.features;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.Refusal;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.survey.Offers;
import java.util.List;

/** Listing and getting prompts. */
public final class PromptChecks {
    public static final List<Check> ALL = List.of(
            ListChecks.answered(ListKind.PROMPTS),
            ListChecks.sameEverywhere(ListKind.PROMPTS),
            check("prompts.get", "A listed prompt can be got")
                    .detail(
                            "Gets a few, with \"1\" for each required argument. An error for those arguments is no fault.")
                    .verifies("prompts.get-result")
                    .run(server -> {
                        prompts(server);
                        Sampling.tryEach(server, server.survey().offers().gets(), server::ask, "prompt");
                    }),
            check("prompts.unknown-name", "A prompt that does not exist gets error -32602")
                    .enforces("prompts.unknown-name")
                    .run(server -> {
                        server.survey().require("prompts");
                        Refusal.of("a prompt that does not exist", ErrorCode.INVALID_PARAMS)
                                .advised()
                                .ask(server, Offers.UNKNOWN_PROMPT);
                    }),
            check("prompts.missing-argument", "A prompt without a required argument gets error -32602")
                    .enforces("prompts.missing-argument", "prompts.validate-arguments")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        JsonNode prompt = prompts(server).stream()
                                .filter(listed -> !Offers.required(listed).isEmpty())
                                .findFirst()
                                .orElseThrow(() -> Halt.notApplicable("No prompt has a required argument."));
                        Refusal.of("a prompt without its required argument", ErrorCode.INVALID_PARAMS)
                                .provoke(server, Offers.get(prompt.path("name").asText(), List.of()));
                    }));

    private PromptChecks() {}

    private static List<JsonNode> prompts(Probe server) {
        ListChecks.listing(server, ListKind.PROMPTS);
        List<JsonNode> prompts = server.survey().offers().prompts();
        if (prompts.isEmpty()) {
            throw Halt.notApplicable("The server lists no prompt.");
        }
        return prompts;
    }
}
