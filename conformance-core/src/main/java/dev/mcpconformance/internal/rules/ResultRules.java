package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.TaskState;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What results and errors say, beyond their shape. */
final class ResultRules {
    private static final int LONGEST_MESSAGE = 500;

    private static final Set<Integer> RETIRED_CODES =
            Set.of(ErrorCode.RESOURCE_NOT_FOUND, ErrorCode.URL_ELICITATION_REQUIRED);
    private static final Set<Integer> DEFINED_CODES = Set.of(
            ErrorCode.PARSE_ERROR,
            ErrorCode.INVALID_REQUEST,
            ErrorCode.METHOD_NOT_FOUND,
            ErrorCode.INVALID_PARAMS,
            ErrorCode.INTERNAL_ERROR,
            ErrorCode.HEADER_MISMATCH,
            ErrorCode.MISSING_CAPABILITY,
            ErrorCode.UNSUPPORTED_VERSION);

    static final List<Rule> ALL = List.of(
            rule("response.result-type-known", "A resultType is one that the client knows, and that its method allows")
                    .enforces("response.result-type-known", "mrtr.allowed-methods", "extension.fallback")
                    .onAnswers(Answer::isResult, ResultRules::judgeResultType),
            rule("response.server-info", "Every result names the server in _meta")
                    .enforces("response.server-info", "discover.server-info")
                    .onAnswers(
                            answer -> answer.revision().era() == Era.STATELESS
                                    && answer.isResult()
                                    && answer.inspection()
                                            .mismatches("response.result-object")
                                            .isEmpty(),
                            (answer, context) -> {
                                if (!answer.reply().json().at("/result/_meta").has(MetaKey.SERVER_INFO)) {
                                    context.report(answer.warn("The result does not name the server. Add "
                                                    + MetaKey.SERVER_INFO + " to its _meta.")
                                            .asAdvice()
                                            .breaking(
                                                    answer.request().method().equals("server/discover")
                                                            ? "discover.server-info"
                                                            : "response.server-info"));
                                }
                            }),
            rule("error.message-short", "An error's message is one short sentence")
                    .enforces("error.message-short")
                    .whenUnseen("The server sent no error.")
                    .onAnswers(answer -> answer.reply().isError(), (answer, context) -> {
                        String message =
                                answer.reply().error().path("message").asText().strip();
                        // A message may quote the request.
                        if (message.contains("\n")
                                || message.length()
                                        > LONGEST_MESSAGE
                                                + answer.request().sent().size()) {
                            context.report(answer.warn(
                                            "The error's message is " + message.length() + " characters on "
                                                    + message.lines().count()
                                                    + " lines, and clients show it as it is. Keep it to a sentence, and put the details in error.data.")
                                    .asAdvice());
                        }
                    }),
            rule("error.reserved-codes", "Error codes keep out of the reserved ranges")
                    .enforces(
                            "error.mcp-range", "error.retired-codes", "error.legacy-range-avoid", "error.custom-range")
                    .whenUnseen("The server sent no error.")
                    .onAnswers(
                            answer -> answer.reply().error().path("code").canConvertToInt(),
                            (answer, context) -> judgeCode(answer).ifPresent(context::report)));

    private ResultRules() {}

    private static void judgeResultType(Answer answer, RuleContext context) {
        String type = answer.resultType();
        if (type.equals("input_required")) {
            if (answer.alone() && !answer.request().mayAskForInput()) {
                context.report(answer.fail("Only tools/call, prompts/get and resources/read may ask for input.")
                        .breaking("mrtr.allowed-methods"));
            }
        } else if (!type.equals("complete")) {
            String start = "resultType is " + Json.describe(answer.result().path("resultType"));
            if (context.negotiated()
                    .serverCapabilities()
                    .filter(declared -> declared.path("extensions").isEmpty())
                    .isPresent()) {
                context.report(answer.fail(
                                start
                                        + ", and the server declares no extension that could define it. A final result has \"complete\".")
                        .breaking("response.result-type-known"));
            } else if (!mayBeOfAnExtension(type, answer.clientCapabilities().path("extensions"))) {
                context.report(answer.fail(
                                start
                                        + ", and the client declared no extension that has it. Fall back to the core protocol, or refuse the request.")
                        .breaking("extension.fallback"));
            }
        }
    }

    private static boolean mayBeOfAnExtension(String type, JsonNode declared) {
        return declared.properties().stream()
                .anyMatch(extension -> !extension.getKey().equals(TaskState.EXTENSION) || type.equals("task"));
    }

    private static Optional<Finding> judgeCode(Answer answer) {
        int code = answer.reply().error().path("code").asInt();
        if (DEFINED_CODES.contains(code) || code > -32000 || code < -32768) {
            return Optional.empty();
        }
        String advice = " Use a standard code, or one outside -32768 to -32000.";
        Finding finding;
        if (RETIRED_CODES.contains(code)) {
            finding = answer.fail("Code " + code + " is retired in this revision." + advice)
                    .breaking("error.retired-codes");
        } else if (code > ErrorCode.HEADER_MISMATCH) {
            finding = answer.warn("Code " + code + " is in the range that is left to older servers." + advice)
                    .asAdvice()
                    .breaking("error.legacy-range-avoid");
        } else if (code >= -32099) {
            finding = answer.fail(
                            "Code " + code + " is reserved for the specification, which has not defined it." + advice)
                    .breaking("error.mcp-range");
        } else {
            finding = answer.warn("Code " + code + " is reserved by JSON-RPC." + advice)
                    .asAdvice()
                    .breaking("error.custom-range");
        }
        return Optional.of(finding.showing(Symptom.ERROR_CODE, Integer.toString(code)));
    }
}
