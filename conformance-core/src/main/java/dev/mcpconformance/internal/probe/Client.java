package dev.mcpconformance.internal.probe;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The kit as a client of one revision. It keeps a session open, and opens another when the server has died or hung. */
public final class Client {
    private static final int TRIES_OF_A_SECOND_CLIENT = 3;
    private static final int PROOF_OF_COPING = 30;
    private static final Duration AFTER_ODD_INPUT = Duration.ofSeconds(2);

    private static final Duration AFTER_A_FENCE = Duration.ofMillis(80);

    private final Connector connector;
    private final Scout scout;
    private final Revision revision;
    private final Survey survey;
    private final List<Session> sessions = new ArrayList<>();
    private final Strikes strikes = new Strikes();
    private final Obstacles obstacles = new Obstacles();
    private final Map<Class<?>, Object> findings = new HashMap<>();
    private Session session;
    private boolean fresh = true;
    private int servedTogether;
    private boolean stumbled;
    private boolean losesReplies;

    /** Takes over a session that the server has accepted. */
    public Client(Connector connector, Scout scout, Session first, ToolPolicy tools) {
        this.connector = connector;
        this.scout = scout;
        this.revision = first.revision();
        this.session = first;
        this.survey = new Survey(this, first.capabilities(), tools);
        sessions.add(first);
    }

    public Revision revision() {
        return revision;
    }

    public Survey survey() {
        return survey;
    }

    public Obstacles obstacles() {
        return obstacles;
    }

    Scout scout() {
        return scout;
    }

    public Limits limits() {
        return connector.limits();
    }

    Connector connector() {
        return connector;
    }

    public Opening plainOpening() {
        return Opening.plain(revision, scout.workingId());
    }

    /** Makes this the current session's opening, accepted or not. The one from first contact serves if it is the same. */
    public Session open(Opening opening) {
        Session opened = open(opening, connector.openingWait());
        if (opened.handshake().http().filter(http -> http.status() >= 400).isPresent()
                && !opening.equals(plainOpening())) {
            requireAnySessionOpens(opened);
        }
        return opened;
    }

    /** A server over HTTP outlives its sessions. One that opens no second session at all has not refused this opening. */
    private void requireAnySessionOpens(Session refused) {
        List<Session> tries = new ArrayList<>();
        obstacles.insist(
                () -> {
                    Session plain = new Session(connector, connector.openBeside(), plainOpening(), Delivery.ONE_WRITE);
                    plain.awaitOpening(connector.openingWait());
                    plain.end();
                    tries.add(0, plain);
                    return plain.handshake();
                },
                Exchange::wasStoppedByGateway,
                refused.connection()::idle);
        if (!tries.get(0).isAccepted()) {
            refused.end();
            sessions.remove(refused);
            throw obstacles.halt(Obstacle.noNewSession(tries.get(0)));
        }
    }

    /** Opens for several checks at once. If that fails, nobody is to blame yet, and the connection is not judged. */
    public boolean openShared(Opening opening, Set<Prelude> prelude) {
        Duration wait = Durations.shorter(
                connector.openingWait(), connector.startup().multipliedBy(3).plusSeconds(1));
        if (openAfter(prelude, opening, wait) || open(opening, wait).isAccepted()) {
            return true;
        }
        sessions.remove(session);
        session.connection().close();
        return false;
    }

    private boolean openAfter(Set<Prelude> prelude, Opening opening, Duration wait) {
        if (!prelude.contains(Prelude.DISCOVER) || !scout.otherClients().mayTryPrelude() || obstacles.endTheRun()) {
            return false;
        }
        leaveSession();
        Session next = scout.otherClients().openAfter(prelude, opening, wait).orElse(null);
        if (next == null) {
            return false;
        }
        // A server that stops a moment later has been upset by the prelude, which must not fail other checks.
        if (!next.answersOnTrial(survey.fenceQuestion(), next.plainId(scout.takesOnlyStrings()), wait)) {
            next.end();
            return false;
        }
        goOnIn(next);
        return true;
    }

    private void goOnIn(Session next) {
        fresh = false;
        session = next;
        sessions.add(next);
    }

    private Session open(Opening opening, Duration wait) {
        requireWelcome();
        boolean sameAsFirst = fresh
                && opening.equals(Opening.plain(revision, session.opening().id()));
        fresh = false;
        if (!(sameAsFirst && session.connection().isOpen())) {
            leaveSession();
            goOnIn(new Session(connector, opening));
            session.insistOnOpening(wait);
        }
        return session;
    }

    /** The request of such an opening: one that has been made, else a repeat on this connection, else a new session's. */
    Exchange openAgain(Opening opening) {
        Optional<Exchange> made = sessions.stream()
                .filter(earlier -> earlier.opening().equals(opening) && earlier.hasItsOffer())
                .map(Session::handshake)
                .findFirst();
        if (made.isPresent()) {
            return made.get();
        }
        settle();
        return session.repeat(opening).orElseGet(() -> open(opening).handshake());
    }

    /**
     * Opens a session as another client would, and leaves the current one open. The rules judge it only if it is accepted.
     * Status 429 may be about the number of clients, so it is waited out only where the current session draws it too.
     */
    Session openBeside(Consumer<Frame> watcher) {
        for (int tries = 1; ; tries++) {
            Connection connection = connector.openBeside();
            connection.watch(watcher);
            connection.overHttp().orElseThrow().requests().openWithoutWaiting();
            Session other = new Session(connector, connection, plainOpening(), Delivery.ONE_WRITE);
            other.insistOnOpening(connector.openingWait());
            if (other.isAccepted()) {
                sessions.add(other);
                return other;
            }
            if (tries == TRIES_OF_A_SECOND_CLIENT || !other.handshake().wasTurnedAway()) {
                return other;
            }
            other.end();
            fence(session, false);
        }
    }

    private void requireWelcome() {
        obstacles.requireNoOutage();
        if (session.connection().isRateLimited()) {
            throw obstacles.halt(Obstacle.rateLimit(List.of()));
        }
    }

    <T> T once(Class<T> type, Supplier<T> find) {
        if (!findings.containsKey(type)) {
            findings.put(type, find.get());
        }
        return type.cast(requireNonNull(findings.get(type)));
    }

    /** What the summary should say of HTTP. */
    public List<String> httpNotes() {
        List<String> notes = new ArrayList<>();
        if (session.connection()
                .overHttp()
                .filter(http -> http.requests().isGiven(Headers.AUTHORIZATION))
                .isPresent()) {
            notes.add("Logging in was not tested: the kit used the Authorization header that it was given.");
        }
        if (connector.isGone()) {
            notes.add(Obstacle.GONE.cause());
        }
        return notes;
    }

    public TransportKind transport() {
        return connector.transport();
    }

    /** The session as it was last opened, even if it is of no use. */
    Session lastOpened() {
        return session;
    }

    /** A session that works. */
    Session session() {
        requireWelcome();
        fresh = false;
        boolean works = session.isUsable() && session.revision() == revision;
        if (!works) {
            obstacles.insist(() -> open(plainOpening()).handshake(), Exchange::wasStoppedByGateway, this::pause);
            if (!session.isAccepted()) {
                throw obstacles.halt(Obstacle.noNewSession(session));
            }
        }
        return session;
    }

    private void pause(Duration time) {
        session.connection().idle(time);
    }

    /** Shows that the server still serves what it served at first, since a quota's errors are replies like any other. */
    public void confirmService() {
        if (session.isUsable() && survey.servesItsFence()) {
            requireWelcome();
            Exchange control = obstacles.insist(
                    () -> fence(session, false),
                    fence -> fence.reply().filter(Message::isError).isPresent(),
                    this::pause);
            control.release();
            if (!control.isAnswered()) {
                abandon(session, control.method(), control);
            }
        }
    }

    Id plainId() {
        return session().plainId(scout.takesOnlyStrings());
    }

    /**
     * Sends a request that must be answered, on this session even if its server has just died. If no answer comes, the
     * session ends.
     */
    Exchange fence(Session on, boolean afterOddInput) {
        Exchange fence = obstacles.insist(
                () -> sendFence(on, afterOddInput), Exchange::wasStoppedByGateway, on.connection()::idle);
        if (fence.refusal().filter(HttpResponse::endsSession).isPresent()) {
            obstacles.noteLostSession(on, fence);
        }
        return fence;
    }

    private Exchange sendFence(Session on, boolean afterOddInput) {
        Exchange fence = on.send(survey.fenceQuestion(), on.plainId(scout.takesOnlyStrings()));
        fence.claim();
        Duration brief = Durations.shorter(
                limits().timeout(), AFTER_ODD_INPUT.plus(survey.usualLatency().multipliedBy(5)));
        if (!on.connection().await(fence, afterOddInput ? brief : limits().timeout())) {
            Session.giveUp(List.of(fence));
            on.connection().markBusy();
        }
        return fence;
    }

    /**
     * Waits for replies: first for a little while, then for as long as a fence takes. What is still open then is left
     * overdue, so that the run goes on.
     *
     * @param blame what to count a hang or a crash against
     */
    void awaitOrLeave(Session on, List<Exchange> requests, Duration patience, String blame) {
        boolean odd = requests.stream().allMatch(Exchange::isSilenceTolerable);
        // A fence that follows at once would take the place of a reply whose id was changed.
        Duration least = connector.changesIds() ? Durations.longer(patience, quietWindow()) : patience;
        Duration wait =
                odd || limits().allowsOverdue() ? Durations.shorter(least, limits().timeout()) : limits().timeout();
        if (odd) {
            on.hopeForReplies(blame, requests);
        }
        if (on.connection().await(requests, wait)) {
            return;
        }
        if (wait.equals(limits().timeout())) {
            Session.giveUp(requests);
        }
        if (survives(on, requests, odd, blame)) {
            on.leaveOverdue(requests);
            on.listenFor(quietWindow());
        }
    }

    /** Waits for a reply that is needed to go on. Without one, a fence tells a request that was ignored from a hang. */
    boolean awaitFully(Session on, Exchange request, Duration wait) {
        if (!on.connection().await(request, wait)) {
            Session.giveUp(List.of(request));
            if (survives(on, List.of(request), true, request.method())) {
                strikes.add(request.method(), request);
            }
        }
        return request.isAnswered();
    }

    /** Notes how the server did with requests that were in flight together. */
    void noteBurst(int size, boolean flawless) {
        servedTogether += size;
        stumbled |= !flawless;
    }

    void noteLossInBurst() {
        losesReplies = true;
    }

    boolean losesReplies() {
        return losesReplies;
    }

    /** Whether the server has shown that requests need not be sent one at a time to tell which is at fault. */
    boolean copesWithCompany() {
        return servedTogether >= PROOF_OF_COPING
                && !stumbled
                && strikes.isEmpty()
                && !connector.changesIds()
                && limits().allowsOverdue();
    }

    private boolean survives(Session on, List<Exchange> open, boolean briefly, String blame) {
        if (on.connection().isAlive() && fence(on, briefly).isAnswered()) {
            return true;
        }
        Session.giveUp(open);
        abandon(
                on,
                blame,
                open.stream()
                        .filter(request -> !request.isAnswered())
                        .findFirst()
                        .orElse(open.get(0)));
        return false;
    }

    /**
     * Cancels a request that may rightly take long. If it holds up the whole server, which is allowed, the session ends.
     * Returns whether the server went on.
     */
    boolean cancelSlow(Session on, Exchange request, Duration patience) {
        if (!on.connection().isAlive()) {
            abandon(on, request.method(), request);
            return false;
        }
        on.cancel(request);
        Exchange next = on.send(survey.fenceQuestion(), on.plainId(scout.takesOnlyStrings()));
        boolean goesOn = on.connection().await(next, patience);
        if (!goesOn) {
            on.connection().close();
        }
        return goesOn;
    }

    /** Ends a session whose server hangs or has died. */
    void abandon(Session on, String blame, Exchange lost) {
        strikes.add(blame, lost);
        on.connection().markBusy();
        on.connection().close();
    }

    boolean isStruckOut(String blame) {
        return strikes.isOut(blame);
    }

    void stopSendingIfIgnored(List<Exchange> overdue, String blame) {
        settle();
        if (overdue.stream()
                .allMatch(request ->
                        !request.isAnswered() && !request.isSilenceTolerable() && !request.wasTurnedAway())) {
            strikes.ignore(blame);
            connector.noteIgnoredRequest();
        }
    }

    void require(String blame) {
        strikes.require(blame);
    }

    Duration quietWindow() {
        return AFTER_A_FENCE.plus(survey.usualLatency());
    }

    /** Waits for all that is overdue on the current session. */
    public void settle() {
        survey.tools().finishAsides();
        session.settle(Limits.QUIET.plus(survey.usualLatency().multipliedBy(3)));
    }

    /** Waits for what must not be excused by odd input that follows: overdue replies, and late ones to notifications. */
    public void settleValidInput() {
        if (session.awaitsValidInput()) {
            settle();
        }
    }

    /** Ends the session, and leaves its judgement until the next one opens or {@link #endSession} is called. */
    public void leaveSession() {
        try {
            settle();
        } finally {
            connector.stopConnections();
        }
    }

    public void endSession() {
        try {
            leaveSession();
        } finally {
            connector.closeConnections();
        }
    }

    /** Ends the current session without waiting for anything, after the server went past a limit. */
    public void dropSession() {
        session.connection().markBusy();
        connector.closeConnections();
    }

    /** The connections whose traffic counts: not one on which the server chose another revision. */
    public List<Connection> connections() {
        return sessions.stream()
                .filter(opened -> opened.revision() == revision)
                .map(Session::connection)
                .toList();
    }

    /** A limit that the server went past on any of them. */
    public Optional<LimitExceeded> overflow() {
        return connections().stream()
                .flatMap(connection -> connection.overflow().stream())
                .findFirst();
    }
}
