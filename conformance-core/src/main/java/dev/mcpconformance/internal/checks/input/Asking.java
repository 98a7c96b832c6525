package dev.mcpconformance.internal.checks.input;

import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.PendingCall;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.InteractiveCall;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.survey.ToolSurvey;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Gives a check the calls that ask for input, and that may be repeated. */
final class Asking {
    private Asking() {}

    /** The check ends if there is none. {@code that} completes "No call …". */
    static List<InteractiveCall> calls(Probe server, String that, Predicate<InteractiveCall> fits) {
        ToolSurvey tools = server.survey().tools();
        List<InteractiveCall> calls = tools.interactive().stream()
                .filter(call -> call.asks() && fits.test(call))
                .toList();
        if (calls.isEmpty()) {
            throw tools.lacking("No call " + that + ".");
        }
        return calls;
    }

    /** Starts no more once a timeout has passed. */
    static void each(Probe server, String that, Predicate<InteractiveCall> fits, Consumer<InteractiveCall> body) {
        server.eachInTime(calls(server, that, fits), body);
    }

    /** Makes the call, and waits for what it asks. Empty if it asks nothing this time, and it is then taken to its end. */
    static Optional<PendingCall> hold(Probe server, InteractiveCall call, Input input) {
        PendingCall pending = server.hold(input);
        if (pending.awaitRequest(patience(server, call))) {
            return Optional.of(pending);
        }
        pending.answer(call.answers());
        pending.finish();
        return Optional.empty();
    }

    /** It has usually asked, or ended, by then. */
    static Duration patience(Probe server, InteractiveCall call) {
        Duration usual =
                call.usual().last().reply().map(call.usual().first()::timeUntil).orElse(Duration.ZERO);
        return Durations.shorter(
                server.waits().timeout(), server.waits().brief().plus(usual.multipliedBy(2)));
    }

    /** The control of a refusal: a tool may also fail by its own state. */
    static boolean stillSucceeds(Probe server, InteractiveCall call) {
        return server.ask(Input.of(call)).isSuccess();
    }

    static boolean isRefusal(Exchange request) {
        return request.reply()
                        .filter(reply -> !reply.isSuccess() && !reply.asksForInput() && !ToolErrors.isLimit(reply))
                        .isPresent()
                && !request.isCancelled();
    }

    static boolean says(Exchange request, String word) {
        return request.reply()
                .filter(reply -> reply.frame().ascii().contains(word))
                .isPresent();
    }

    static boolean wasSilent(Exchange request) {
        return request.waited().isPresent() && request.isCancelled();
    }
}
