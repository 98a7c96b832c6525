package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.probe.Session;
import dev.mcpconformance.internal.probe.ToolSurvey;
import dev.mcpconformance.internal.result.Finding;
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
final class CancelChecks {
    private static final Duration SLOW_ENOUGH = Duration.ofMillis(100);
    private static final Duration RACE = Duration.ofMillis(40);
    private static final int IN_FLIGHT = 4;

    static final List<Check> ALL = List.of(
            check("cancel.ignore-invalid", "A cancellation that is malformed or names no open request is ignored")
                    .detail("One names id 0, as Claude Desktop does when initialize takes too long.")
                    .verifies("cancel.ignore-invalid", "notification.no-reply")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        server.require(Probe.FORBIDDEN_NOTIFICATIONS);
                        Session session = server.session();
                        List<Frame> cancellations = Stream.of(
                                        "{\"requestId\":0}",
                                        "{\"requestId\":\"never-sent\"}",
                                        "{\"requestId\":{}}",
                                        "{}")
                                .map(params -> session.notification("notifications/cancelled", Json.object(params)))
                                .toList();
                        server.expectSilenceBriefly(cancellations.stream()
                                .map(server::sendForbidden)
                                .toList());
                    }),
            check("cancel.slow-call", "A call that is cancelled while it runs gets no reply, and the server goes on")
                    .detail(
                            "Uses the --slow-tool, or else the slowest tool that is safe to call. One of the calls has id 0.")
                    .verifies("cancel.no-response", "cancel.race")
                    .at(Check.Stage.CLOSING)
                    .during(Visit.FIRST)
                    .run(CancelChecks::slowCall));

    private CancelChecks() {}

    private static void slowCall(Probe server) {
        server.requireCapability("tools");
        server.require("tools/call");
        server.require(Burst.BLAME);
        if (server.limits().maxInFlight() < IN_FLIGHT) {
            throw Halt.notAllowed("This needs " + IN_FLIGHT + " requests in flight. Raise --max-in-flight.");
        }
        ToolSurvey tools = server.survey().tools();
        Optional<Question> ending = tools.namedSlow()
                .or(() -> tools.succeeded().stream()
                        .filter(sample -> !sample.isLarge()
                                && sample.latency()
                                                .compareTo(SLOW_ENOUGH.plus(
                                                        server.survey().usualLatency()))
                                        > 0)
                        .max(Comparator.comparing(Sample::latency))
                        .map(Sample::question));
        Question slow = ending.or(tools::outlasting).orElseThrow(() -> tools.lacking(ConcurrencyChecks.NO_SLOW_TOOL));
        Optional<Finding> finding = trial(server, slow, ending.isPresent());
        // A cancellation can overtake its call, or lose a race on a busy machine, so it counts only if it happens
        // again.
        if (finding.isPresent() && server.isServing()) {
            trial(server, slow, ending.isPresent()).ifPresent(server::report);
        }
    }

    /** A call that {@code ends} is one that the kit may wait for. */
    private static Optional<Finding> trial(Probe server, Question slow, boolean ends) {
        List<Exchange> calls = new ArrayList<>();
        if (ends && server.isSafe("integer ids") && server.plainId() instanceof Id.Whole) {
            server.renewSessionIfSpent(Id.of(0));
            calls.add(server.send(server.request(slow, Id.of(0))));
        }
        calls.add(server.send(server.request(slow, server.plainId())));
        // A call that is left to run shows when the others would have ended.
        Optional<Exchange> control =
                ends ? Optional.of(server.send(server.request(slow, server.plainId()))) : Optional.empty();
        return cancel(server, calls, control);
    }

    private static Optional<Finding> cancel(Probe server, List<Exchange> calls, Optional<Exchange> control) {
        Exchange started = server.fence("tools/call", false);
        started.release();
        if (!started.isAnswered()) {
            throw Halt.sameFault("The server did not answer a request while the calls were running.");
        }
        if (calls.stream().anyMatch(Exchange::isAnswered)) {
            throw Halt.notApplicable("The calls had ended before the server read on, so there was nothing to cancel.");
        }
        calls.forEach(server::cancel);
        Exchange read = server.fence("cancellation", false);
        long surelyRead = System.nanoTime() + RACE.toNanos();
        List<Frame> progress = server.overhear(frame -> control.isPresent()
                && frame.nanos() > surelyRead
                && calls.stream().anyMatch(call -> isProgressOf(call, frame)));
        server.expect(read, fence -> stopped(calls.get(0), fence));
        if (!read.isAnswered()) {
            return Optional.empty();
        }
        control.ifPresent(server::awaitSlow);
        server.awaitBriefly(calls, server.quietWindow());
        Exchange alive = server.fence("cancellation", false);
        server.expect(alive, fence -> stopped(calls.get(0), fence));
        return judge(calls, surelyRead, progress, alive.isAnswered());
    }

    /** Several calls were in flight, which some servers do not survive even without a cancellation. */
    private static Optional<Finding> stopped(Exchange call, Exchange fence) {
        return Faults.stoppedAfter(call, fence, "the cancellation of this call")
                .map(finding -> finding.asSymptomOf(Faults.LOST_IN_COMPANY))
                .map(finding -> finding.showsServiceLost()
                        ? finding.breaking("cancel.race", "response.one-per-request")
                        : finding);
    }

    private static boolean isProgressOf(Exchange call, Frame frame) {
        return frame.json().at("/params/progressToken").equals(call.params().at("/_meta/progressToken"));
    }

    /** A result may have crossed the cancellation. An error is the server's answer to it. */
    private static Optional<Finding> judge(
            List<Exchange> calls, long surelyRead, List<Frame> progress, boolean survived) {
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
        // A server that has stopped may have lost the other reply, and not held it back.
        boolean onlyZero = survived
                && answered.get(0).id().equals(Id.of(0))
                && calls.stream().filter(Exchange::isAnswered).count() == 1;
        return Optional.of(Finding.warn(
                        onlyZero
                                ? "The call with id 0 was answered after its cancellation, and another was not. Test whether requestId is present, not whether it is true."
                                : "The call was answered after the server had read its cancellation. Stop the work, and send no reply, not even an error.",
                        Exhibits.of(answered.get(0)))
                .breaking("cancel.no-response"));
    }
}
