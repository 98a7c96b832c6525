package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Outgoing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The sessions of one revision. It keeps one open, and opens another when the server has stopped or a check needs it. */
public final class Sessions {
    private static final int TRIES_OF_A_SECOND_CLIENT = 3;

    private final Connector connector;
    private final Scout scout;
    private final Revision revision;
    private final Obstacles obstacles;
    private final Throttle throttle;
    private final List<Session> counted = new ArrayList<>();
    private final List<Session> beside = new ArrayList<>();
    private final List<Session> withPrelude = new ArrayList<>();
    private Session current;

    Sessions(Connector connector, Scout scout, Session first, Obstacles obstacles, Throttle throttle) {
        this.connector = connector;
        this.scout = scout;
        this.revision = first.revision();
        this.obstacles = obstacles;
        this.throttle = throttle;
        this.current = first;
        counted.add(first);
    }

    public Opening plainOpening() {
        return scout.plainOpening(revision);
    }

    /** The session as it was last opened, even if it is of no use. */
    public Session current() {
        return current;
    }

    /** A session that works. */
    public Session working() {
        requireWelcome();
        if (!current.isUsable() || current.revision() != revision || !counted.contains(current)) {
            renew();
        }
        return current;
    }

    void renew() {
        Session next = open(plainOpening(), Scout.checkOf(plainOpening()));
        if (!next.isAccepted()) {
            throw noNewSession(next);
        }
    }

    private Halt noNewSession(Session refused) {
        counted.remove(refused);
        refused.end();
        return refused.handshake().wasStoppedByGateway()
                ? obstacles.haltForLastingRefusal(refused.handshake())
                : obstacles.halt(Obstacle.noNewSession(refused));
    }

    /** Makes this the current session's opening, accepted or not. One with a prelude may upset a correct server, and does not count. */
    public Session open(Opening opening, String check) {
        requireWelcome();
        replace(opening, check, connector.waits().opening());
        if (connector.transport() != TransportKind.STDIO && !current.isAccepted() && !opening.hasPrelude()) {
            openOnceServed(opening, check);
        }
        (opening.hasPrelude() ? withPrelude : counted).add(current);
        return current;
    }

    /** A server over HTTP outlives its sessions. One that refuses a plain opening too has not refused this one. */
    private void openOnceServed(Opening opening, String check) {
        Opening plain = plainOpening();
        Duration wait = connector.waits().opening();
        boolean lifted = throttle.insist(
                new Throttle.Attempt() {
                    @Override
                    public boolean isRefused() {
                        return !current.isAccepted();
                    }

                    @Override
                    public boolean isControlServed() {
                        Session control = start(connector.openBeside(), plain, check, wait);
                        control.end();
                        if (!control.isAccepted() && !mayBeThrottled(control.handshake())) {
                            throw noNewSession(control);
                        }
                        return control.isAccepted();
                    }

                    @Override
                    public void repeat() {
                        replace(opening, check, wait);
                    }

                    @Override
                    public void pause(Duration time) {
                        current.connection().idle(time);
                    }
                },
                opening.equals(plain) ? 2 : 1);
        if (!lifted) {
            throw noNewSession(current);
        }
    }

    private static boolean mayBeThrottled(Exchange opening) {
        return opening.wasStoppedByGateway()
                || opening.reply()
                        .filter(reply -> reply.id().equals(opening.id()))
                        .isPresent();
    }

    /** Opens for several checks at once. It counts only if the server goes on to serve, since nobody is to blame yet. */
    boolean openShared(Opening opening, String check, Question fence) {
        requireWelcome();
        Duration wait = Durations.shorter(
                connector.waits().opening(),
                connector.waits().unusualOpening().plus(connector.waits().brief()));
        replace(opening, check, wait);
        // Where ids change, a reply to the prelude cannot be told from one to the opening.
        boolean serves = current.isUsable()
                && current.connection().await(current.send(Input.of(fence).by(check), Journal.Role.FENCE), wait)
                && !(opening.hasPrelude() && connector.changesIds());
        if (serves) {
            counted.add(current);
        } else {
            current.connection().markBusy();
        }
        return serves;
    }

    /** A session for an experiment, which does not count. */
    Session openApart(Opening opening, String check, boolean expectsLosses) {
        Waits waits = connector.waits();
        replace(opening, check, expectsLosses ? waits.unusualOpening().plus(waits.brief()) : waits.opening());
        if (connector.transport() == TransportKind.HTTP && revision.era() == Era.HANDSHAKE && current.isAccepted()) {
            // A fault may need the GET stream, which a short script would otherwise race.
            current.awaitGetStream(Waits.SETTLING);
        }
        return current;
    }

    private void replace(Opening opening, String check, Duration wait) {
        leave();
        current = start(connector.open(), opening, check, wait);
        scout.learnFrom(current);
    }

    private Session start(Connection connection, Opening opening, String check, Duration wait) {
        Session session = Handshake.begin(connector, connection, opening, check);
        if (!Handshake.complete(session, connector.waits(), wait)) {
            connection.giveUp(List.of(session.handshake()));
        }
        return session;
    }

    /**
     * The request of such an opening. To save a start it is first repeated on the current connection, which spoils that. A
     * server may do anything with a repeat, so it stands only if it was accepted, with its id, in the version that it offers.
     */
    Optional<Exchange> repeat(Opening again, String check) {
        Connection connection = current.connection();
        if (connector.transport() != TransportKind.STDIO
                || !counted.contains(current)
                || !current.isAccepted()
                || !connection.takesInput()) {
            return Optional.empty();
        }
        current.settle();
        Frame frame = again.withCapabilities(current.opening().capabilities()).frame();
        Exchange repeat = current.send(Handshake.unjudged(frame).by(check), Journal.Role.STEP);
        connection.waitUntil(repeat::isAnswered, Waits.SETTLING);
        return Optional.of(repeat)
                .filter(request -> Handshake.isAccepted(request, again.revision()))
                .filter(request -> request.reply().orElseThrow().id().equals(again.id()))
                .filter(request -> again.revision().era() == Era.STATELESS
                        || request.result().path("protocolVersion").asText().equals(again.version()));
    }

    /**
     * Opens a session as another client would, and leaves the current one open. It counts only if it is accepted. Status 429
     * may be about the number of clients, so it is waited out only where the current session draws it too.
     */
    Session openBeside(String check, Consumer<Requests> preparation, Runnable fence) {
        for (int tries = 1; ; tries++) {
            Connection connection = connector.openBeside();
            preparation
                    .andThen(Requests::openWithoutWaiting)
                    .accept(connection.overHttp().orElseThrow().requests());
            Session other =
                    start(connection, plainOpening(), check, connector.waits().opening());
            beside.add(other);
            if (other.isAccepted()) {
                counted.add(other);
            }
            if (other.isAccepted()
                    || tries == TRIES_OF_A_SECOND_CLIENT
                    || !(other.handshake().wasTurnedAway() || throttle.hasShown())) {
                return other;
            }
            other.end();
            fence.run();
            current.connection().idle(throttle.usualWait());
        }
    }

    /** Whether it was another client's. */
    public boolean wasBeside(Session session) {
        return beside.contains(session);
    }

    /** The session in which this was sent. */
    public Optional<Session> senderOf(Outgoing sent) {
        return Stream.of(
                        Stream.of(current),
                        counted.stream(),
                        beside.stream(),
                        withPrelude.stream(),
                        scout.deafAtStart().stream())
                .flatMap(some -> some)
                .filter(session -> session.journal().find(sent).isPresent())
                .findFirst();
    }

    /** Ends the sessions of other clients. */
    public void endThoseBeside() {
        current.connection().alsoPump(null);
        beside.forEach(other -> {
            other.settle();
            other.end();
        });
    }

    void requireWelcome() {
        obstacles.requireNoOutage();
        if (current.connection().isRateLimited()) {
            throw obstacles.halt(Obstacle.rateLimit(List.of()));
        }
    }

    /** Ends the session, and leaves its judgement until the next one opens. */
    public void leave() {
        try {
            current.settle();
        } finally {
            connector.stopConnections();
        }
    }

    public void end() {
        try {
            leave();
        } finally {
            connector.closeConnections();
        }
    }

    /** Ends the current session without waiting for anything, after the server went past a limit. */
    public void drop() {
        current.connection().markBusy();
        connector.closeConnections();
    }

    /** Those whose traffic the rules judge: not one in which the server chose another revision. */
    public List<Session> counted() {
        return counted.stream()
                .filter(session -> session.revision() == revision)
                .toList();
    }

    /** A limit that the server went past in any of them. */
    public Optional<LimitExceeded> overflow() {
        return counted().stream()
                .flatMap(session -> session.connection().overflow().stream())
                .findFirst();
    }

    Duration pausedInAll() {
        return counted.stream().map(session -> session.connection().paused()).reduce(Duration.ZERO, Duration::plus);
    }
}
