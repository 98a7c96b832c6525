package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.ledger.Ledger;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Track;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.transport.Inbox;
import dev.mcpconformance.internal.transport.Transport;
import dev.mcpconformance.internal.transport.http.HttpTransport;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Message;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One connection and its ledger. Frames are taken in only while a caller waits, on the caller's thread, so the ledger
 * and the rules need no locks.
 */
final class Connection {
    private static final Duration TICK = Duration.ofMillis(10);
    private static final Duration SHORTEST_TICK = Duration.ofNanos(500_000);
    /** How long a reply with an unknown id waits for a better explanation, once the server has changed an id before. */
    private static final Duration HABITUAL_DOUBT = Duration.ofMillis(20);

    private static final Duration AFTER_THE_KILL = Duration.ofSeconds(3);
    /** How long a request still waits once its id has come back on another POST, in case that was only a changed id. */
    private static final Duration AFTER_STRAYING = Duration.ofSeconds(2);

    private static final int KEPT_LINES = 8;

    private final Connector connector;
    private final Transport transport;
    private final Inbox inbox;
    private final Journal journal = new Journal();
    private final Responder responder = new Responder(journal);
    private final Judge judge;
    private final Clock clock;
    private final Waits waits;
    private final Ledger ledger;
    private final Flood flood;
    private final List<Runnable> afterwards = new ArrayList<>();
    private final List<Consumer<Frame>> listeners = new ArrayList<>();
    private final List<Frame> firstFrames = new ArrayList<>();
    private @Nullable Connection stranger;

    /** Everything that arrived before this moment has been taken in. Timeouts use it, so a busy kit blames no server. */
    private long caughtUp;

    /** Time that the server asked the kit to wait does not count against it. */
    private long pausedUntil;

    private Duration paused = Duration.ZERO;

    private boolean sawMessage;
    private boolean sawReply;
    private boolean busy;

    private boolean closed;
    private boolean judged;
    private Event.@Nullable Ended ending;
    private @Nullable LimitExceeded overflow;

    Connection(Connector connector, Transport transport, Inbox inbox, Observer onlooker) {
        this.connector = connector;
        this.transport = transport;
        this.inbox = inbox;
        this.judge = new Judge(Rules.ALL, journal, responder, onlooker);
        this.clock = connector.clock();
        this.waits = connector.waits();
        this.caughtUp = clock.nanos();
        this.pausedUntil = caughtUp;
        this.flood = new Flood(connector.limits().transcriptBytes());
        this.ledger = new Ledger(judge, connector.limits().transcriptBytes());
        ledger.adoptOrphansLate(request -> connector.changesIds() && !request.isCancelled() && !request.isListen());
        if (connector.changesIds()) {
            ledger.expectChangedIds();
        }
    }

    List<Exchange> send(List<Frame> frames, Delivery delivery) {
        List<Exchange> exchanges = frames.stream()
                .map(frame -> ledger.sent(frame.at(clock.nanos())))
                .toList();
        transport.send(exchanges.stream().map(Exchange::sent).toList(), delivery);
        return exchanges;
    }

    HttpExchange send(HttpRequest request) {
        HttpExchange http = ledger.sent(request, clock.nanos());
        overHttp().orElseThrow().send(request);
        return http;
    }

    /** From now on, it is the server's fault that these have no reply. */
    void giveUp(List<Exchange> requests) {
        for (Exchange request : requests) {
            if (!request.isAnswered() && request.waited().isEmpty()) {
                giveUp(request, clock.since(request.sent().nanos()));
            }
        }
    }

    /** The same for one request, and also for the poll of a task that has shown no change in this time. */
    void giveUp(Exchange request, Duration waited) {
        ledger.accept(new Event.GaveUp(request.sent(), waited, clock.nanos()));
        track().ifPresent(track -> track.gaveUp(request.id(), waited));
    }

    Optional<HttpTransport> overHttp() {
        return transport instanceof HttpTransport http ? Optional.of(http) : Optional.empty();
    }

    /** Whether the server limits the rate so much that the kit leaves it alone. */
    boolean isRateLimited() {
        return transport instanceof HttpTransport http && http.isRateLimited();
    }

    boolean await(Exchange request, Duration silence) {
        return await(List.of(request), silence);
    }

    /** Waits until all are answered, or until the server has ended or has made no progress for so long. */
    boolean await(List<Exchange> requests, Duration silence) {
        List<Exchange> open = new ArrayList<>(requests);
        Duration deadline = Durations.longer(waits.deadline(), silence.multipliedBy(2));
        long lastReply = clock.nanos();
        long lastProgress = lastReply;
        for (long progress = ledger.progress(); ; pump(silence)) {
            if (open.removeIf(Exchange::isAnswered)) {
                lastReply = clock.nanos();
            }
            if (progress != ledger.progress()) {
                progress = ledger.progress();
                lastProgress = clock.nanos();
            }
            boolean inDoubt = !open.isEmpty() && !adoptOrphans(open, lastProgress);
            if (open.stream().allMatch(Exchange::isAnswered)) {
                return true;
            }
            if (isRateLimited()) {
                open.stream()
                        .filter(request -> request.refusal()
                                .filter(HttpResponse::isRateLimit)
                                .isPresent())
                        .findFirst()
                        .ifPresent(request -> {
                            throw Halt.by(Obstacle.rateLimit(Exhibits.of(request)));
                        });
            }
            if (!isAlive()
                    || (!inDoubt
                            && (hasPassed(
                                            silence.isZero()
                                                    ? silence
                                                    : silence.plus(open.get(0).retry()),
                                            lastProgress)
                                    || open.stream().allMatch(this::isHopeless)))) {
                return false;
            }
            if (hasPassed(deadline, lastReply)) {
                throw missedDeadline(open.get(0));
            }
        }
    }

    private LimitExceeded missedDeadline(Exchange request) {
        waits.noteMissedDeadline();
        return new LimitExceeded(
                "The server kept sending, and did not answer " + request.method() + " within the deadline of "
                        + Durations.format(connector.limits().deadline()) + ", which is " + Limits.DEADLINE_IN_TIMEOUTS
                        + " times the timeout.",
                "--timeout");
    }

    /** A server that accepts a request and sends no reply with that may be about to send it on another stream. */
    private boolean isHopeless(Exchange request) {
        if (request.strayedNanos().stream().anyMatch(since -> hasPassed(AFTER_STRAYING, since))) {
            return true;
        }
        return request.isAnswered()
                || (request.isCutOff()
                        && request.http()
                                .filter(http -> !http.isSuccess()
                                        || !canReceive()
                                        || hasPassed(
                                                Waits.SETTLING,
                                                http.ending().orElseThrow().nanos()))
                                .isPresent());
    }

    /** False over HTTP while no response is open. */
    boolean canReceive() {
        return overHttp().isEmpty() || ledger.hasOpenResponse();
    }

    /**
     * Takes replies with unknown ids for the answers to these requests, once the true answers have had time to come.
     * Returns false while that time is running.
     */
    private boolean adoptOrphans(List<Exchange> open, long lastProgress) {
        Message orphan = ledger.orphanFor(open.get(0)).orElse(null);
        if (orphan == null) {
            return true;
        }
        boolean plain = open.size() == 1 && !(orphan.isError() && ledger.followsNotification(open.get(0)));
        Duration doubt = connector.changesIds() ? (plain ? Duration.ZERO : HABITUAL_DOUBT) : Waits.SETTLING;
        if (!doubt.isZero()
                && isAlive()
                && !hasPassed(doubt, Math.max(orphan.frame().nanos(), lastProgress))) {
            return false;
        }
        track().ifPresent(track -> track.adopted(open.stream().map(Exchange::id).toList()));
        ledger.adoptOrphans(open);
        connector.noteChangedId();
        return true;
    }

    /** Takes in frames until the condition holds, the server ends or the time is up. */
    void waitUntil(BooleanSupplier condition, Duration most) {
        long start = clock.nanos();
        while (!condition.getAsBoolean() && isAlive() && !hasPassed(most, start)) {
            Duration left = most.minus(clock.since(start));
            if (stranger != null && stranger.ledger.hasOpenResponse()) {
                stranger.pump(SHORTEST_TICK);
                left = Duration.ZERO;
            }
            pump(left);
        }
    }

    /** From now on, a wait on this connection also takes in what that one gets. */
    void alsoPump(@Nullable Connection other) {
        stranger = other;
    }

    void idle(Duration time) {
        waitUntil(() -> false, time);
    }

    private boolean hasPassed(Duration time, long since) {
        return caughtUp - Math.max(since, pausedUntil) >= time.toNanos();
    }

    /** Takes in one event, if it comes in this time or within a tick. */
    private void pump(Duration most) {
        long before = clock.nanos();
        Event event;
        try {
            event = clock.poll(inbox, most.compareTo(TICK) < 0 ? Durations.longer(most, SHORTEST_TICK) : TICK);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UncheckedIOException("The run was interrupted.", new InterruptedIOException());
        }
        caughtUp = Math.max(caughtUp, event == null ? before : event.nanos());
        if (event instanceof Event.Received received) {
            if (overflow == null) {
                takeIn(received);
            }
        } else if (event instanceof HttpEvent http) {
            ledger.accept(http);
        } else if (event instanceof Event.Paused pause && pause.untilNanos() > pausedUntil) {
            paused = paused.plusNanos(
                    pause.isRateLimit() ? pause.untilNanos() - Math.max(pausedUntil, pause.nanos()) : 0);
            pausedUntil = pause.untilNanos();
        } else if (event instanceof Event.Barred barred && !closed) {
            throw barred.cause();
        } else if (event instanceof Event.Overflowed overflowed) {
            stopAt(overflowed.limit());
        } else if (event instanceof Event.Ended ended) {
            ending = ended;
            if (overflow == null) {
                ledger.accept(ended);
            }
        }
    }

    private void takeIn(Event.Received received) {
        Frame frame = received.frame();
        if (firstFrames.size() < KEPT_LINES && frame.size() <= Exchange.ORDINARY_SIZE) {
            firstFrames.add(frame);
        }
        long progress = ledger.progress();
        ledger.accept(received);
        listeners.forEach(listener -> listener.accept(frame));

        sawMessage |= frame.brokenReply().isPresent();
        for (Message message : frame.messages()) {
            sawMessage |= message.isIntact() || message.isReply();
            sawReply |= message.isReply();
        }
        answerWhatIsDue();
        if (ledger.progress() != progress) {
            flood.noteProgress();
        } else {
            flood.noteUnrelated(frame).ifPresent(this::stopAt);
        }
    }

    void answerWhatIsDue() {
        for (Optional<InputRequest> next = responder.nextDue();
                next.isPresent() && !closed;
                next = responder.nextDue()) {
            Frame response = responder.responseTo(next.get()).labelled(new Label("", Intent.VALID));
            Frame sent = send(List.of(response), Delivery.ONE_WRITE).get(0).sent();
            next.get().call().ifPresent(call -> journal.addFollowUp(call.sent(), sent));
        }
    }

    Responder responder() {
        return responder;
    }

    /** Grows with each sign that the server is at work on an open request. */
    long progress() {
        return ledger.progress();
    }

    private void stopAt(LimitExceeded limit) {
        overflow = limit;
        throw limit;
    }

    /** Returns a list that takes in the first few such frames from now on. */
    List<Frame> overhear(Predicate<Frame> which) {
        List<Frame> heard = new ArrayList<>();
        listeners.add(frame -> {
            if (heard.size() < KEPT_LINES && which.test(frame)) {
                heard.add(frame);
            }
        });
        return heard;
    }

    /** Whether the request has neither a reply nor a refusal from a server that lives on. It does not wait. */
    boolean isOutstanding(Exchange request) {
        return !await(request, Duration.ZERO) && !(request.isCutOff() && isAlive());
    }

    /** Whether the request has a reply, or what may be one, or can get none. */
    boolean isOver(Exchange request) {
        return request.isAnswered() || request.isCutOff() || hasOrphanFor(request);
    }

    boolean hasOrphanFor(Exchange request) {
        return ledger.orphanFor(request).isPresent();
    }

    Optional<HttpExchange> getStream() {
        return ledger.getStream();
    }

    boolean awaits(Id id) {
        return ledger.isOpen(id) && ledger.withId(id).filter(Exchange::isCutOff).isEmpty();
    }

    /** How long the server has asked the kit to wait, with status 429. */
    Duration paused() {
        return paused;
    }

    boolean isAlive() {
        return ending == null;
    }

    boolean isOpen() {
        return takesInput() && !ledger.isSpoiled();
    }

    boolean takesInput() {
        return isAlive() && !closed && overflow == null;
    }

    /** Whether the server has sent anything like a JSON-RPC message. */
    boolean sawMessage() {
        return sawMessage;
    }

    boolean sawReply() {
        return sawReply;
    }

    /** The server is hung, or at work on a call that nobody waits for, so it is not expected to exit by itself. */
    void markBusy() {
        busy = true;
    }

    boolean isBusy() {
        return busy;
    }

    Optional<Track> track() {
        return inbox.track();
    }

    Transport transport() {
        return transport;
    }

    Judge judge() {
        return judge;
    }

    Journal journal() {
        return journal;
    }

    List<Frame> firstFrames() {
        return List.copyOf(firstFrames);
    }

    Optional<Event.Ended> ending() {
        return Optional.ofNullable(ending);
    }

    Optional<LimitExceeded> overflow() {
        return Optional.ofNullable(overflow);
    }

    /** Runs once the connection has ended and every exchange has its fate. */
    void afterwards(Runnable judgement) {
        if (judged) {
            judgement.run();
        } else {
            afterwards.add(judgement);
        }
    }

    void closeInput() {
        ledger.accept(new Event.InputEnded(clock.nanos()));
        inbox.track().ifPresent(track -> track.note(new Fact.HungUp("closed the server's input")));
        transport.endInput();
    }

    private void endInput(Duration grace) {
        closeInput();
        idle(grace);
        if (isAlive() && !busy) {
            waits.noteLingering();
        }
    }

    /** Ends the server, and reads its output to the last byte. */
    void stop() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            drain(() -> endInput(busy ? Waits.SETTLING : waits.beforeTheKill()));
        } finally {
            transport.close();
            drain(() -> idle(AFTER_THE_KILL));
            inbox.abandon();
        }
    }

    /** Stops, and gives every exchange its fate. */
    void close() {
        stop();
        if (judged) {
            return;
        }
        judged = true;
        ledger.close(clock.nanos());

        afterwards.forEach(Runnable::run);
        afterwards.clear();
    }

    private static void drain(Runnable wait) {
        try {
            wait.run();
        } catch (LimitExceeded | UncheckedIOException e) {
            // A limit stays in overflow(), and an interrupt in the thread's flag. The server must end either way.
        }
    }
}
