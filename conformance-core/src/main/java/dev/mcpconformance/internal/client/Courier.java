package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Samples;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Intent;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Waits on one session for what comes of an input, for as long as that input deserves. A server that stops is ended. */
final class Courier {
    /** A call that is still running after this is slow enough to show whether it holds up the server. */
    private static final Duration BEFORE_A_PING = Duration.ofMillis(200);

    /** The request whose reply ends a call, and the fence, if one was needed to see whether the server went on. */
    record Outcome(Exchange last, Optional<Exchange> fence) {}

    private final Session session;
    private final Connector connector;
    private final Connection connection;
    private final Samples samples;
    private final Waits waits;
    private final Clock clock;
    private final boolean expectsLosses;
    private final boolean mayPingBeside;

    /** An experiment that repeats a loss {@code expectsLosses}, and so waits less. */
    Courier(Session session, Connector connector, Samples samples, boolean expectsLosses) {
        this.session = session;
        this.connector = connector;
        this.connection = session.connection();
        this.samples = samples;
        this.waits = connector.waits();
        this.clock = connector.clock();
        this.expectsLosses = expectsLosses;
        this.mayPingBeside =
                !expectsLosses && !connector.changesIds() && connector.limits().maxInFlight() > 1;
    }

    /** Waits for what comes of an input, and takes a call through its rounds or its task. */
    Outcome complete(Input input, Exchange sent, boolean mayBeLost) {
        Optional<Exchange> fence = await(input, sent, mayBeLost);
        Exchange last = sent;
        if (!sent.isInteractive()
                || sent.kind() != Exchange.Kind.REQUEST
                || connection.responder().policyOf(sent).holds()) {
            return new Outcome(last, fence);
        }
        Rounds rounds = rounds();
        while (rounds.asksForARetry(last)
                && !(input.patience() == Input.Patience.BRIEF_THEN_CANCEL
                        && session.since(sent).compareTo(waits.brief()) > 0)) {
            rounds.pauseIfIdle(last);
            last = rounds.retry(last, params -> {});
            fence = await(input, last, mayBeLost);
        }
        return new Outcome(
                last.startedTask().isPresent()
                        ? new TaskFollower(session, this, connector, input, last).follow()
                        : last,
                fence);
    }

    Rounds rounds() {
        return new Rounds(session, waits);
    }

    /** Waits for one request of it. Returns the fence, if one was needed to see whether the server went on. */
    Optional<Exchange> await(Input input, Exchange sent, boolean mayBeLost) {
        session.journal().noteAwaited(sent.sent());
        if (input.headers().isPresent()) {
            await(sent.http().orElseThrow());
            return Optional.of(fence(input.check(), waits.fence()));
        }
        if (sent.kind() != Exchange.Kind.REQUEST) {
            boolean isValid = sent.intent() == Intent.VALID;
            session.listenFor(isValid && sent.kind() == Exchange.Kind.NOTIFICATION ? waits.silence() : waits.quiet());
            return Optional.of(fence(input.check(), isValid ? waits.reply(Duration.ZERO) : waits.fence()));
        }
        Optional<Exchange> ping = pingIfSlow(input, sent);
        if (input.patience() != Input.Patience.USUAL) {
            awaitOrCancel(input, sent);
            ping.filter(any -> session.isUsable()).ifPresent(beside -> connection.await(beside, waits.brief()));
            return Optional.empty();
        }
        if (input.isWritten()) {
            return Optional.of(awaitWritten(input, sent, ping));
        }
        Duration wait = waitFor(input, sent, mayBeLost);
        if (sent.intent() == Intent.SHORTCUT) {
            connection.await(sent, wait);
            return Optional.empty();
        }
        return awaitBoth(input, sent, ping, wait);
    }

    /** The ping may have to wait for the call, so its own time starts when that has ended. */
    private Optional<Exchange> awaitBoth(Input input, Exchange call, Optional<Exchange> ping, Duration wait) {
        return await(List.of(call), wait, input.check())
                .or(() -> ping.flatMap(beside -> await(List.of(beside), waits.reply(Duration.ZERO), input.check())));
    }

    private Optional<Exchange> pingIfSlow(Input input, Exchange call) {
        if (!mayPingBeside
                || input.subject().isEmpty()
                || !call.method().equals("tools/call")
                || samples.of(samples.basic()).isEmpty()) {
            return Optional.empty();
        }
        connection.waitUntil(
                () -> connection.isOver(call),
                BEFORE_A_PING.plus(waits.usualLatency()).minus(session.since(call)));
        return connection.isOver(call) || !connection.takesInput()
                ? Optional.empty()
                : Optional.of(session.send(Input.of(samples.basic()).by(input.check()), Journal.Role.FENCE));
    }

    /** No experiment may repeat such a call, so a fence after each shows which one stopped the server. */
    private Exchange awaitWritten(Input input, Exchange sent, Optional<Exchange> ping) {
        return awaitBoth(input, sent, ping, waits.timeout()).orElseGet(() -> {
            connection.idle(Waits.MOMENT);
            return fence("", waits.timeout());
        });
    }

    private Duration waitFor(Input input, Exchange request, boolean mayBeLost) {
        Optional<Duration> usual = input.question().flatMap(samples::of).map(Sample::latency);
        Duration allowance = usual.orElse(Duration.ZERO).multipliedBy(3);
        if (request.id().isBeyondJavaScript()) {
            return waits.quiet().plus(allowance);
        }
        if (input.intent() != Intent.VALID || request.intent() == Intent.SHORTCUT) {
            // Over HTTP a fence has its own socket, so its reply does not show that a long request was read.
            return waits.brief()
                    .multipliedBy(
                            request.sent().size() > Exchange.ORDINARY_SIZE && session.transport() != TransportKind.STDIO
                                    ? 5
                                    : 1)
                    .plus(allowance);
        }
        return usual.isPresent() || mayBeLost || expectsLosses
                ? replyWait(usual.orElse(Duration.ZERO))
                : waits.timeout();
    }

    private Duration replyWait(Duration usual) {
        return expectsLosses ? waits.replyInExperiment(usual) : waits.reply(usual);
    }

    /** For requests that are in flight together, of which the slowest usually takes this long. */
    Optional<Exchange> awaitAll(List<Exchange> requests, Duration slowest, String check) {
        return await(requests, replyWait(slowest), check);
    }

    private Optional<Exchange> await(List<Exchange> requests, Duration wait, String check) {
        long start = clock.nanos();
        if (connection.await(requests, wait)) {
            return Optional.empty();
        }
        boolean isOverdue = clock.since(start).compareTo(waits.timeout()) >= 0;
        if (isOverdue) {
            connection.giveUp(requests);
        }
        Exchange fence = fence(check, isOverdue ? waits.brief() : waits.fence(), requests);
        if (isOverdue && !requests.stream().allMatch(request -> request.isAnswered() || request.isSilenceTolerable())) {
            waits.noteLostReply();
        }
        session.leaveOverdue(requests);
        session.listenFor(waits.quiet());
        return Optional.of(fence);
    }

    void await(HttpExchange http) {
        session.journal().noteAwaited(http.request());
        connection.waitUntil(() -> http.isDecided(), expectsLosses ? waits.brief() : waits.timeout());
    }

    /** Sends a request that must be answered. Without an answer, the session ends. */
    Exchange fence(String check, Duration wait) {
        return fence(check, wait, List.of());
    }

    private Exchange fence(String check, Duration wait, List<Exchange> open) {
        Exchange fence = session.send(Input.of(samples.fence()).by(check), Journal.Role.FENCE);
        if (!connection.await(fence, expectsLosses ? Durations.shorter(wait, waits.brief()) : wait)) {
            // What was open when the server ended was not waited for.
            connection.giveUp(connection.isAlive() ? open : List.of());
            connection.giveUp(List.of(fence));
            if (wait.equals(waits.timeout())
                    && connection.isAlive()
                    && !fence.isCutOff()
                    && !fence.isSilenceTolerable()) {
                waits.noteLostReply();
            }
            if (!fence.wasStoppedByGateway()) {
                abandon();
            }
        }
        return fence;
    }

    /** A call that may rightly take long may also hold up the whole server. The session then ends, and that is no fault. */
    private void awaitOrCancel(Input input, Exchange request) {
        boolean isBrief = input.patience() == Input.Patience.BRIEF_THEN_CANCEL;
        Duration wait = isBrief ? waits.brief() : waits.timeout();
        connection.waitUntil(() -> connection.isOver(request), wait.minus(session.since(request)));
        connection.waitUntil(
                () -> connection.isOver(request),
                isBrief ? Duration.ZERO : Durations.shorter(request.retry(), waits.deadline()));
        if (!connection.isOutstanding(request)) {
            return;
        }
        if (connection.isAlive()) {
            if (!isBrief && !request.hadProgress()) {
                connection.giveUp(List.of(request));
            }
            session.send(session.cancellationOf(request).by(input.check()), Journal.Role.STEP);
            if (connection.await(
                    session.send(Input.of(samples.fence()).by(input.check()), Journal.Role.FENCE), waits.brief())) {
                return;
            }
        }
        abandon();
    }

    private void abandon() {
        connection.markBusy();
        connection.close();
    }
}
