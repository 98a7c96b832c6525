package dev.mcpconformance.internal.checks.input;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.AnswerPolicy.Choice;
import dev.mcpconformance.internal.inputs.Forms;
import dev.mcpconformance.internal.inputs.InteractiveCall;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Users decline, clients fail, and forms come back wrong. */
public final class RefusalChecks {
    private static final Pattern OF_A_REFUSAL = Pattern.compile("(?i)declin|cancel|reject|denied|refus|abort");

    public static final List<Check> ALL = List.of(
            check(
                            "elicitation.refusal",
                            "A call ends when its user declines or cancels, or its client answers with an error")
                    .detail(
                            "A crash fails. Silence for a whole timeout warns, and so does a handler that throws on a missing answer.")
                    .verifies("elicitation.handle-refusal", "response.one-per-request")
                    .in(revision -> !revision.isBefore(Revision.V2025_06_18))
                    .needs(Need.CHANGE_OF_STATE)
                    .run(server -> Asking.each(
                            server, "that may be repeated asked the user", asking(ClientMethod.ELICITATION), call -> {
                                boolean wentOn = refuse(server, call, Choice.DECLINE, "elicitation is declined")
                                        && refuse(server, call, Choice.CANCEL, "elicitation is cancelled");
                                // A round has no way to carry an error.
                                if (wentOn && server.survey().revision().era() == Era.HANDSHAKE) {
                                    refuse(server, call, Choice.FAIL, "elicitation gets an error");
                                }
                            })),
            check("sampling.refusal", "A call ends when its client refuses to sample")
                    .verifies("response.one-per-request")
                    .in(Era.HANDSHAKE)
                    .needs(Need.CHANGE_OF_STATE)
                    .run(server -> Asking.each(
                            server,
                            "that may be repeated asked for sampling",
                            asking(ClientMethod.SAMPLING),
                            call -> refuse(server, call, Choice.FAIL, "sampling request gets an error"))),
            check("elicitation.validate-answer", "An answer that breaks the form is not used")
                    .detail("Gives each field a value of the wrong type, and looks for that in a result that succeeds.")
                    .enforces("elicitation.validate-answer")
                    .needs(Need.CHANGE_OF_STATE)
                    .run(server -> Asking.each(
                            server,
                            "that may be explored asked for a form",
                            call -> call.mayBeExplored() && call.usual().hasAsked(InputRequest::isForm),
                            call -> answerWrongly(server, call))));

    private RefusalChecks() {}

    private static Predicate<InteractiveCall> asking(ClientMethod kind) {
        return call -> call.usual().hasAsked(request -> request.is(kind));
    }

    /** Returns whether the call ended. */
    private static boolean refuse(Probe server, InteractiveCall call, Choice choice, String how) {
        String advice = "Look at the action, or the error, before reading content, and end the call with a result.";
        Exchange last = server.ask(Input.of(call)
                .answering(AnswerPolicy.of(choice))
                .having(Trait.of("a call whose " + how, advice).under("elicitation.handle-refusal")));
        boolean mustNotThrow = choice != Choice.FAIL && !throwsOnIt(call.usual().last());
        server.expect(
                last,
                ended -> Optional.of(ended)
                        .filter(any -> Asking.wasSilent(ended) || (mustNotThrow && throwsOnIt(ended)))
                        .map(any -> Faults.warning(
                                        "A call whose " + how
                                                + (Asking.wasSilent(ended)
                                                        ? " gave no reply for a whole timeout, so its client hangs"
                                                        : " ended in "
                                                                + ToolErrors.quote(ended.reply()
                                                                        .orElseThrow()))
                                                + ". " + advice,
                                        ended)
                                .about(call.subject())));
        return last.isAnsweredInTime() && !last.interaction().isEndless();
    }

    private static boolean throwsOnIt(Exchange call) {
        return call.reply()
                .filter(reply -> ToolErrors.isInternal(reply) && !ToolErrors.says(reply, OF_A_REFUSAL))
                .isPresent();
    }

    private static void answerWrongly(Probe server, InteractiveCall call) {
        Exchange last = server.ask(Input.of(call)
                .answering(AnswerPolicy.of(Choice.ACCEPT_INVALID))
                .invalid("a call whose form comes back with values of the wrong type"));
        server.expect(
                last,
                ended -> Optional.of(ended)
                        .filter(any -> ended.isSuccess()
                                && (Asking.says(ended, Forms.ONLY_A_STRING)
                                        || Asking.says(ended, Integer.toString(Forms.NO_STRING))))
                        .map(any -> Faults.warning(
                                        "The call used a value of the wrong type from its form. Check the answer against requestedSchema.",
                                        ended)
                                .about(call.subject())
                                .asAdvice()));
    }
}
