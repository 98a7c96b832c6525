package dev.mcpconformance.internal.checks.input;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.InteractiveCall;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Retries of 2026-07-28 that never come, or that have too little or too much. */
public final class RoundChecks {
    private static final String EXPLORED = "that may be explored asked for input";

    public static final List<Check> ALL = List.of(
            onRounds("mrtr.no-retry-assumed", "A call that is never retried keeps no other from being served")
                    .run(server -> Asking.each(
                            server,
                            "that may be repeated asked for input",
                            any -> true,
                            call -> abandon(server, call))),
            onRounds("mrtr.missing-responses", "A retry without its answers is asked for them again")
                    .run(server -> Asking.each(
                            server,
                            EXPLORED,
                            call -> call.mayBeExplored() && call.succeeds(),
                            call -> retry(
                                            server,
                                            call,
                                            Input.of(call)
                                                    .having(Trait.of(
                                                            "a retry whose inputResponses is empty",
                                                            "Ask again for what is missing.")),
                                            params -> params.putObject("inputResponses"))
                                    .filter(Asking::isRefusal)
                                    .ifPresent(retry -> server.report(Faults.warning(
                                                    "A retry that lacks an answer got an error. Ask for that input again.",
                                                    retry)
                                            .about(call.subject())
                                            .asAdvice())))),
            onRounds("mrtr.extra-responses", "An answer that nobody asked for is ignored")
                    .run(server -> Asking.each(
                            server,
                            "that may be repeated asked for input and succeeded",
                            InteractiveCall::succeeds,
                            call -> retry(
                                            server,
                                            call,
                                            Input.of(call)
                                                    .having(Trait.of(
                                                            "a retry with an answer that was not asked for",
                                                            "Ignore the keys that the server does not need.")),
                                            params -> params.withObjectProperty("inputResponses")
                                                    .putObject(Question.marker("extra", 0))
                                                    .put("action", "decline"))
                                    .filter(retry -> Asking.isRefusal(retry) && Asking.stillSucceeds(server, call))
                                    .ifPresent(retry -> server.report(Faults.warning(
                                                    "A retry was refused for an answer that was not asked for. Ignore the keys that the server does not need.",
                                                    retry)
                                            .about(call.subject())
                                            .asAdvice())))),
            onRounds("mrtr.invalid-responses", "An answer that is no result is not taken for one")
                    .detail("An error passes, and so does asking again.")
                    .run(server -> Asking.each(
                            server,
                            EXPLORED,
                            InteractiveCall::mayBeExplored,
                            call -> retry(
                                            server,
                                            call,
                                            Input.of(call).invalid("a retry whose answers are numbers"),
                                            params -> {
                                                ObjectNode answers = params.withObjectProperty("inputResponses");
                                                answers.deepCopy()
                                                        .fieldNames()
                                                        .forEachRemaining(key -> answers.put(key, 7));
                                            })
                                    .filter(Exchange::isSuccess)
                                    .ifPresent(retry -> server.report(Faults.warning(
                                                    "A retry whose answers are numbers was served. Check inputResponses, and refuse it with error -32602.",
                                                    retry)
                                            .about(call.subject())
                                            .asAdvice())))));

    private RoundChecks() {}

    static Check.Builder onRounds(String id, String title) {
        return check(id, title).enforces(id).steersCalls();
    }

    /** The retry of the call's first round, once it has its reply. */
    private static Optional<Exchange> retry(
            Probe server, InteractiveCall call, Input input, Consumer<ObjectNode> change) {
        return Asking.hold(server, call, input).map(pending -> {
            pending.answer(call.answers(), change);
            return pending.awaitReply();
        });
    }

    private static void abandon(Probe server, InteractiveCall call) {
        if (!call.succeeds() || !Asking.stillSucceeds(server, call)) {
            return;
        }
        Asking.hold(server, call, Input.of(call)).ifPresent(left -> {
            Exchange next = server.ask(Input.of(call)
                    .having(Trait.of("a call after one that was never retried", "Keep nothing waiting for a retry.")
                            .under("mrtr.no-retry-assumed")));
            if (!Asking.isRefusal(next) && !Asking.wasSilent(next)) {
                return;
            }
            left.answer(call.answers());
            left.finish();
            if (Asking.stillSucceeds(server, call)) {
                server.report(Faults.failure(
                                "While an earlier call had no retry, this one " + ToolErrors.outcome(next)
                                        + ", and it succeeds once that has come. A client need never retry. Keep what a call needs in its requestState.",
                                left.first(),
                                next)
                        .about(call.subject())
                        .asInferred());
            }
        });
    }
}
