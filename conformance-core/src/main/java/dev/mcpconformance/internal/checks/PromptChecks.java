package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.ListKind;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;

/** Listing and getting prompts. */
final class PromptChecks {
    static final List<Check> ALL = List.of(
            ListChecks.answered(ListKind.PROMPTS),
            ListChecks.sameEverywhere(ListKind.PROMPTS),
            check("prompts.get", "A listed prompt can be got")
                    .detail(
                            "Gets a few, with \"1\" for each required argument. An error for those arguments is no fault.")
                    .verifies("prompts.get-result")
                    .run(server -> {
                        List<JsonNode> sample = Sampling.varied(
                                prompts(server), prompt -> required(prompt).size());
                        Sampling.tryEach(
                                server,
                                sample.stream()
                                        .map(prompt -> get(prompt.path("name").asText(), required(prompt)))
                                        .toList(),
                                server::ask,
                                "prompt");
                    }),
            check("prompts.unknown-name", "A prompt that does not exist gets error -32602")
                    .enforces("prompts.unknown-name")
                    .run(server -> {
                        server.requireCapability("prompts");
                        Refusal.of("a prompt that does not exist", ErrorCode.INVALID_PARAMS)
                                .ask(server, get("no_such_prompt", List.of()));
                    }),
            check("prompts.missing-argument", "A prompt without a required argument gets error -32602")
                    .enforces("prompts.missing-argument", "prompts.validate-arguments")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        JsonNode prompt = prompts(server).stream()
                                .filter(listed -> !required(listed).isEmpty())
                                .findFirst()
                                .orElseThrow(() -> Halt.notApplicable("No prompt has a required argument."));
                        Refusal.of("a prompt without its required argument", ErrorCode.INVALID_PARAMS)
                                .provoke(server, get(prompt.path("name").asText(), List.of()));
                    }));

    private PromptChecks() {}

    private static List<JsonNode> prompts(Probe server) {
        List<JsonNode> prompts = ListChecks.listing(server, ListKind.PROMPTS).items().stream()
                .filter(prompt -> prompt.path("name").isTextual())
                .toList();
        if (prompts.isEmpty()) {
            throw Halt.notApplicable("The server lists no prompt.");
        }
        return prompts;
    }

    private static List<String> required(JsonNode prompt) {
        return Json.elements(prompt.path("arguments"))
                .filter(argument -> argument.path("required").asBoolean())
                .map(argument -> argument.path("name").asText())
                .toList();
    }

    private static Question get(String name, List<String> arguments) {
        ObjectNode params = Json.object().put("name", name);
        ObjectNode values = params.putObject("arguments");
        arguments.forEach(argument -> values.put(argument, "1"));
        return Question.of("prompts/get", params);
    }
}
