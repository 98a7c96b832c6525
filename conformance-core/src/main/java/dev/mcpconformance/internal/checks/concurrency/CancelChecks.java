package dev.mcpconformance.internal.checks.concurrency;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.survey.ToolSurvey;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Cancellation. A server may ignore it, so only a crash fails. */
public final class CancelChecks {
    private static final Duration SLOW_ENOUGH = Duration.ofMillis(100);
    private static final Duration RACE = Duration.ofMillis(40);
    private static final int IN_FLIGHT = 4;

    public static final List<Check> ALL = List.of(
            check("cancel.ignore-invalid", "A cancellation that is malformed or names no open request is ignored")
                    .detail("One names id 0, as Claude Desktop does when initialize takes too long.")
                    .verifies("cancel.ignore-invalid", "notification.no-reply")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        Stream.of("{\"requestId\":0}", "{\"requestId\":\"never-sent\"}", "{\"requestId\":{}}", "{}")
                                .forEach(params ->
                                        server.ask(Input.notification("notifications/cancelled", Json.object(params))
                                                .invalid("a cancellation that is malformed or names no open request")));
                    }),
            check("cancel.slow-call", "A call that is cancelled while it runs gets no reply, and the server goes on")
                    .detail(
                            "Uses the --slow-tool, or else the slowest tool that is safe to call. One of the calls has id 0.")
                    .verifies("cancel.no-response", "cancel.race")
                    .needs(Need.LAST_TURN)
                    .run(CancelChecks::slowCall));

    private CancelChecks() {}

    private static void slowCall(Probe server) {
        server.survey().require("tools");
        if (server.survey().limits().maxInFlight() < IN_FLIGHT) {
            throw Halt.notAllowed("This needs " + IN_FLIGHT + " requests in flight. Raise --max-in-flight.");
        }
        ToolSurvey tools = server.survey().tools();
        Optional<Question> ending = tools.named()
                .slow()
                .or(() -> tools.succeeded().stream()
                        .filter(sample -> !sample.isLarge()
                                && sample.latency()
                                                .compareTo(SLOW_ENOUGH.plus(
                                                        server.waits().usualLatency()))
                                        > 0)
                        .max(Comparator.comparing(Sample::latency))
                        .map(Sample::question));
        Question slow = ending.or(tools::outlasting).orElseThrow(() -> tools.lacking(ConcurrencyChecks.NO_SLOW_TOOL));
        // A call that the kit may wait for gets a twin that is left to run, and shows when the others would have ended.
        cancel(server, slow, ending.isPresent());
    }

    private static void cancel(Probe server, Question slow, boolean ends) {
        List<Exchange> calls = new ArrayList<>();
        Input withZero = Input.of(slow, Id.of(0));
        if (ends && server.survey().maySend(withZero)) {
            calls.add(start(server, withZero));
        }
        calls.add(start(server, Input.of(slow)));
        Optional<Exchange> twin =
                ends ? server.send(List.of(Input.of(slow))).keySet().stream().findFirst() : Optional.empty();
        Session session = server.session();
        Question fence = server.survey().usual().question();
        server.ask(fence);
        if (calls.stream().anyMatch(Exchange::isAnswered)) {
            throw Halt.notApplicable("The calls had ended before the server read on, so there was nothing to cancel.");
        }
        calls.forEach(call -> server.send(List.of(session.cancellationOf(call))));
        long surelyRead = server.ask(fence).reply().orElseThrow().frame().nanos() + RACE.toNanos();
        List<Frame> progress = session.overhear(frame ->
                ends && frame.nanos() > surelyRead && calls.stream().anyMatch(call -> isProgressOf(call, frame)));
        twin.ifPresent(call -> ConcurrencyChecks.awaitSlow(server, session, call));
        session.waitUntil(
                () -> calls.stream().allMatch(Exchange::isAnswered),
                server.waits().quiet());
        server.ask(fence);
        // A cancellation can overtake its call, or lose a race on a busy machine.
        judge(calls, surelyRead, progress).map(Finding::asInferred).ifPresent(server::report);
    }

    private static Exchange start(Probe server, Input call) {
        return server.send(List.of(call.waiting(Input.Patience.BRIEF_THEN_CANCEL)))
                .keySet()
                .iterator()
                .next();
    }

    private static boolean isProgressOf(Exchange call, Frame frame) {
        return frame.json().at("/params/progressToken").equals(call.params().at("/_meta/progressToken"));
    }

    /** A result may have crossed the cancellation. An error is the server's answer to it. */
    private static Optional<Finding> judge(List<Exchange> calls, long surelyRead, List<Frame> progress) {
        List<Exchange> answered = calls.stream()
                .filter(call -> call.reply()
                        .filter(reply -> reply.id().equals(call.id())
                                && (reply.isError() || reply.frame().nanos() > surelyRead))
                        .isPresent())
                .toList();
        if (answered.isEmpty()) {
            return progress.stream()
                    .findFirst()
                    .map(frame -> Finding.warn(
                                    "Progress went on after the call was cancelled. Stop the work, and send nothing more for it.",
                                    List.of(Exhibits.sent(calls.get(0).sent()), Exhibits.received(frame)))
                            .breaking("cancel.no-response"));
        }

        boolean onlyZero = answered.get(0).id().equals(Id.of(0))
                && calls.stream().filter(Exchange::isAnswered).count() == 1;
        return Optional.of(Finding.warn(
                        onlyZero
                                ? "The call with id 0 was answered after its cancellation, and another was not. Test whether requestId is present, not whether it is true."
                                : "The call was answered after the server had read its cancellation. Stop the work, and send no reply, not even an error.",
                        Exhibits.of(answered.get(0)))
                .breaking("cancel.no-response"));
    }
}
