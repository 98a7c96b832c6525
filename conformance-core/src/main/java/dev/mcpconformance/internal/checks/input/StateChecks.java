package dev.mcpconformance.internal.checks.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.PendingCall;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.InteractiveCall;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A requestState passes through the client, which may change it or use it for another call. */
public final class StateChecks {
    private static final String FORGED = Question.marker("forged", 0);
    private static final int MOST_ROUNDS = 3;
    private static final int MOST_FORGERIES = 4;

    public static final List<Check> ALL = List.of(
            RoundChecks.onRounds("mrtr.state-integrity", "A requestState that the client has changed is not acted on")
                    .detail(
                            "Changes each string of a state that is JSON, plain or in base64. It is advice if the changed value shows in a result that succeeds.")
                    .run(server -> Asking.each(
                            server,
                            "that may be explored had a requestState",
                            StateChecks::hasState,
                            call -> forge(server, call))),
            RoundChecks.onRounds(
                            "mrtr.state-binding", "A protected requestState is refused on a call with other arguments")
                    .run(server -> Asking.each(
                            server,
                            "that may be explored had a requestState and a string argument",
                            call -> hasState(call)
                                    && Json.leaves(call.question().arguments()).anyMatch(JsonNode::isTextual),
                            call -> move(server, call))));

    private StateChecks() {}

    private static boolean hasState(InteractiveCall call) {
        return call.mayBeExplored()
                && call.succeeds()
                && call.usual().last().params().has("requestState");
    }

    private static void forge(Probe server, InteractiveCall call) {
        for (int round = 0; round < Math.min(MOST_ROUNDS, call.usual().rounds()); round++) {
            for (int which = 0; which < MOST_FORGERIES; which++) {
                int nth = which;
                Optional<Exchange> last = retry(
                        server,
                        call,
                        round,
                        "a retry whose requestState was changed",
                        state -> Forgeries.of(state, FORGED)
                                .skip(nth)
                                .findFirst()
                                .map(forged -> params -> params.put("requestState", forged)));
                if (last.isEmpty()) {
                    break;
                }
                if (last.get().isSuccess() && Asking.says(last.get(), FORGED)) {
                    server.report(Faults.warning(
                                    "The kit changed a value in requestState, and the result has that value. Any client can do so. Sign the state, and refuse one that does not verify.",
                                    last.get())
                            .about(call.subject())
                            .asAdvice()
                            .breaking("mrtr.state-integrity"));
                    return;
                }
            }
        }
    }

    private static void move(Probe server, InteractiveCall call) {
        boolean isProtected = retry(
                        server,
                        call,
                        0,
                        "a retry whose requestState was cut short",
                        state -> Optional.of(
                                params -> params.put("requestState", state.substring(0, state.length() * 3 / 4))))
                .filter(Asking::isRefusal)
                .isPresent();
        JsonNode others = Json.mapStrings(call.question().arguments(), text -> TextNode.valueOf(text + "x"));
        retry(
                        server,
                        call,
                        0,
                        "a retry with other arguments",
                        state -> Optional.<Consumer<ObjectNode>>of(params -> params.set("arguments", others))
                                .filter(any -> isProtected))
                .filter(Exchange::isSuccess)
                .ifPresent(last -> server.report(Faults.warning(
                                "The state of one call was accepted on a call with other arguments. Sign the tool's name and its arguments along with the state.",
                                last)
                        .about(call.subject())
                        .asAdvice()));
    }

    /** Takes a call to this round, and from there to its end with a change. Empty if that round has no state, or the state gives no change. */
    private static Optional<Exchange> retry(
            Probe server,
            InteractiveCall call,
            int round,
            String what,
            Function<String, Optional<Consumer<ObjectNode>>> changes) {
        PendingCall pending = server.hold(Input.of(call).invalid(what));
        pending.awaitReply();
        for (int at = 0; at < round; at++) {
            pending.answer(call.answers());
            pending.awaitReply();
        }
        return Optional.ofNullable(
                        pending.latest().result().path("requestState").textValue())
                .flatMap(changes)
                .map(change -> {
                    pending.answer(call.answers(), change);
                    return pending.finish();
                });
    }
}
