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
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Completion of the arguments of prompts and templates. */
final class CompletionChecks {
    private static final String COMPLETE = "completion/complete";
    private static final Pattern VARIABLE = Pattern.compile("\\{[+#./;?&]?(\\w++)");

    static final List<Check> ALL = List.of(
            check("completion.complete", "The argument of a listed prompt or template can be completed")
                    .verifies("completion.result")
                    .run(server -> Sampling.tryEach(server, List.of(requireListed(server)), server::ask, "completion")),
            check("completion.unknown-prompt", "Completion for a prompt that does not exist gets error -32602")
                    .enforces("completion.unknown-prompt")
                    .run(server -> {
                        server.requireCapability("completions");
                        server.requireCapability("prompts");
                        Refusal.of("the completion of a prompt that does not exist", ErrorCode.INVALID_PARAMS)
                                .ask(server, ofPrompt("no_such_prompt", "name"));
                    }),
            check("completion.missing-argument", "Completion without an argument gets error -32602")
                    .enforces("completion.missing-argument")
                    .at(Check.Stage.INVALID)
                    .run(server -> Refusal.of("a completion with no argument", ErrorCode.INVALID_PARAMS)
                            .provoke(
                                    server,
                                    Question.of(
                                            COMPLETE,
                                            requireListed(server).params().without("argument")))));

    private CompletionChecks() {}

    private static Question requireListed(Probe server) {
        server.requireCapability("completions");
        return ofListed(server)
                .orElseThrow(() -> Halt.notApplicable("No prompt or template has an argument to complete."));
    }

    static Optional<Question> ofListed(Probe server) {
        return items(server, ListKind.PROMPTS)
                .filter(prompt -> prompt.at("/arguments/0/name").isTextual())
                .map(prompt -> ofPrompt(
                        prompt.path("name").asText(),
                        prompt.at("/arguments/0/name").asText()))
                .findFirst()
                .or(() -> items(server, ListKind.TEMPLATES)
                        .map(ListKind.TEMPLATES::keyOf)
                        .flatMap(template -> VARIABLE.matcher(template)
                                .results()
                                .map(variable -> complete(
                                        Json.object()
                                                .put("type", "ref/resource")
                                                .put("uri", template),
                                        variable.group(1))))
                        .findFirst());
    }

    static Question ofPrompt(String prompt, String argument) {
        return complete(Json.object().put("type", "ref/prompt").put("name", prompt), argument);
    }

    private static Stream<JsonNode> items(Probe server, ListKind kind) {
        return server.survey().declares(kind.capability())
                ? server.survey().listing(kind).items().stream()
                : Stream.empty();
    }

    private static Question complete(ObjectNode reference, String argument) {
        ObjectNode params = Json.object().set("ref", reference);
        params.putObject("argument").put("name", argument).put("value", "");
        return Question.of(COMPLETE, params);
    }
}
