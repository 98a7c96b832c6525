package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Interaction;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** The rounds of a call in 2026-07-28. */
final class RoundRules {
    static final String NO_ROUND = "No result asked for input.";

    private static final Pattern BLAMES_THE_STATE =
            Pattern.compile("(?i)request.?state|(invalid|unknown|expired|bad|tampered|corrupt\\w*) state");
    private static final Duration TOO_SOON_TO_EXPIRE = Duration.ofSeconds(5);

    static final List<Rule> ALL = List.of(
            onRounds("mrtr.unique-keys", "No key comes twice in inputRequests")
                    .enforces("mrtr.unique-keys")
                    .onAnswers(
                            answer -> answer.reply().asksForInput(),
                            (answer, context) -> JsonReader.DEFAULT
                                    .repeatedNameAt(
                                            "/result/inputRequests",
                                            answer.reply().frame().bytes())
                                    .ifPresent(key -> context.report(answer.fail(
                                                    "The key " + Json.quote(Excerpts.cut(key, 60))
                                                            + " comes twice in inputRequests, so a client sees only one of the two. Give each request its own.")
                                            .about(answer.subject().orElse(null))))),
            onRounds("mrtr.endless", "The rounds of a call come to an end")
                    .detail("Warns of a call that asks the same again after three refusals, or that takes more than "
                            + Interaction.MOST_ROUNDS + " rounds.")
                    .see("basic/patterns/mrtr#basic-workflow")
                    .in(Era.STATELESS)
                    .onAnswers(answer -> answer.reply().asksForInput(), (answer, context) -> {
                        Interaction call = answer.request().interaction();
                        if (call.isEndless() && call.last() == answer.request()) {
                            context.report(answer.warn(whyEndless(call))
                                    .about(answer.subject().orElse(null)));
                        }
                    }),
            onRounds("mrtr.state-accepted", "A retry with the state that the server gave is served")
                    .see("basic/patterns/mrtr#client-requirements-basic-workflow")
                    .in(Era.STATELESS)
                    .onAnswers(RoundRules::isPromptRetry, (answer, context) -> {
                        if (ToolErrors.says(answer.reply(), BLAMES_THE_STATE)) {
                            context.report(answer.warn(
                                            "The retry had its requestState just as the server gave it, and was refused with "
                                                    + ToolErrors.quote(answer.reply())
                                                    + ", so no client can finish this call. Verify the state with the key and the encoding that made it, on every instance.")
                                    .about(answer.subject().orElse(null)));
                        }
                    }));

    private RoundRules() {}

    private static Rule.Builder onRounds(String id, String title) {
        return rule(id, title).fedBy("tools.").whenNoToolShowsIt(NO_ROUND).judgesUse();
    }

    /** The ledger takes a request for a retry only if its state and its arguments are those of the round before. */
    private static boolean isPromptRetry(Answer answer) {
        Exchange retry = answer.request();
        return retry.isFollowUp()
                && retry.params().has("requestState")
                && !retry.isOdd()
                && retry.sent().nanos() - retry.interaction().first().sent().nanos() < TOO_SOON_TO_EXPIRE.toNanos();
    }

    private static String whyEndless(Interaction call) {
        if (!call.ignoresRefusals()) {
            return "The call still asks for input after " + Interaction.MOST_ROUNDS
                    + " rounds, and clients give up sooner. Read inputResponses and requestState, and end the call.";
        }
        return call.wasAccepted()
                ? "The call asks the same again whatever the user answers, so it never ends. Read the answer from inputResponses, under the key that asked for it."
                : "The call asks the same again whenever the user declines or cancels, so the user has no way out. Read the action in inputResponses, and end the call then.";
    }
}
