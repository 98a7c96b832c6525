package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Excerpts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Values that JSON allows, and that real clients cannot take. */
final class ValueRules {
    private static final int BITS_OF_A_SAFE_INTEGER = 53;
    private static final Set<String> OF_HANDLERS = Set.of("tools/call", "prompts/get", "resources/read");

    static final List<Rule> ALL = List.of(
            rule("tools.wide-integer", "A tool's result has no integer beyond 2^53")
                    .see("server/tools#structured-content")
                    .fedBy("tools.")
                    .whenNoToolShowsIt("No tool call had a result.")
                    .judgesUse()
                    .onAnswers(
                            Answer::isToolResult,
                            (answer, context) -> report(
                                    answer,
                                    context,
                                    value -> isWide(value) && !answer.echoes(value),
                                    " is an integer beyond 2^53. JavaScript clients round it, or fail on the BigInt that they make of it. Send it as a string.")),
            rule("content.lone-surrogate", "The text of a result has no half of a character")
                    .see("server/tools#tool-result")
                    .whenNoToolShowsIt("No call had a result.")
                    .judgesUse()
                    .onAnswers(
                            answer -> answer.isResult()
                                    && (OF_HANDLERS.contains(answer.request().method())
                                            || !answer.newTools().isEmpty()),
                            (answer, context) -> report(
                                    answer,
                                    context,
                                    value -> value.isTextual()
                                            && hasLoneSurrogate(value.asText())
                                            && !answer.echoes(value),
                                    " has a lone surrogate, which is half of a character such as an emoji. Strict parsers and models' APIs refuse the whole message. Cut text by code points, not by UTF-16 units.")));

    private ValueRules() {}

    private static void report(Answer answer, RuleContext context, Predicate<JsonNode> isWrong, String problem) {
        find(answer.result(), isWrong)
                .ifPresent(place ->
                        context.report(answer.warn("/result" + Excerpts.cut(place.toString(), 200) + problem)
                                .about(answer.subject().orElse(null))));
    }

    private static boolean isWide(JsonNode value) {
        return value.isIntegralNumber()
                && !value.isInt()
                && value.bigIntegerValue().abs().bitLength() > BITS_OF_A_SAFE_INTEGER;
    }

    private static boolean hasLoneSurrogate(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at)) && Character.isBmpCodePoint(text.codePointAt(at++))) {
                return true;
            }
        }
        return false;
    }

    /** The first such value. Plain loops, since every result passes through here. */
    private static Optional<JsonPointer> find(JsonNode json, Predicate<JsonNode> isWrong) {
        for (int at = 0; json.isArray() && at < json.size(); at++) {
            Optional<JsonPointer> found = find(json.path(at), isWrong);
            if (found.isPresent()) {
                return Optional.of(JsonPointer.empty().appendIndex(at).append(found.get()));
            }
        }
        for (Map.Entry<String, JsonNode> member : json.properties()) {
            Optional<JsonPointer> found = find(member.getValue(), isWrong);
            if (found.isPresent()) {
                return Optional.of(
                        JsonPointer.empty().appendProperty(member.getKey()).append(found.get()));
            }
        }
        return json.isValueNode() && isWrong.test(json) ? Optional.of(JsonPointer.empty()) : Optional.empty();
    }
}
