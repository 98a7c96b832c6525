package dev.mcpconformance.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How the server takes clients that open in another way: with {@code server/discover}, with a byte-order mark, or in an
 * older revision. No rule judges these trials.
 *
 * <p>Each needs a start of its own. To save those, they first ride on a process that is started anyway, and count there
 * only if that leaves no doubt.
 */
public final class OtherClients {
    public static final Revision OLDER = Revision.V2025_03_26;

    /** No check uses these two ids. */
    private static final int MARKED_ID = 951;

    private static final int DISCOVER_ID = 954;

    /**
     * An opening {@code server/discover} to a server that is known to answer {@code initialize}.
     *
     * @param fallback the {@code initialize} that followed if the server lacks the stateless era
     */
    public record EraProbe(Session session, Optional<Exchange> fallback) {}

    private final Connector connector;
    private final Scout scout;
    private @Nullable EraProbe eraProbe;
    private @Nullable Exchange marked;
    private @Nullable Exchange olderOpening;
    private boolean acceptsDiscover;
    private boolean triedPrelude;
    private boolean hidesWhichWasRead;

    OtherClients(Connector connector, Scout scout) {
        this.connector = connector;
        this.scout = scout;
    }

    /** A server that changes ids would leave it open which reply is to what. */
    boolean mayTryPrelude() {
        return !triedPrelude && connector.transport() == TransportKind.STDIO && !connector.changesIds();
    }

    /** Returns the session if it opened as if nothing had gone before. Otherwise its connection is thrown away. */
    Optional<Session> openAfter(Set<Prelude> prelude, Opening opening, Duration wait) {
        triedPrelude = true;
        Connection connection = connector.open();
        Optional<Exchange> mark = prelude.contains(Prelude.BYTE_ORDER_MARK)
                ? Optional.of(connection.sendOnTrial(withMark(discover(id(MARKED_ID)))))
                : Optional.empty();
        Session discover = Session.onTrial(connector, connection, discover(id(DISCOVER_ID)));
        connection.waitUntil(discover.handshake()::isAnswered, discoverWait());
        Optional<Session> opened = discover.isAccepted() ? Optional.empty() : initializeAfter(discover, opening, wait);
        if (opened.isEmpty()) {
            connection.close();
        }
        acceptsDiscover = discover.isAccepted();
        // The same request without the mark shows whether silence means anything.
        marked = mark.filter(first -> wasRead(first) || wasRead(discover.handshake()))
                .orElse(null);
        return opened;
    }

    private Optional<Session> initializeAfter(Session discover, Opening opening, Duration wait) {
        Connection connection = discover.connection();
        Session session = new Session(connector, connection, opening, Delivery.ONE_WRITE);
        connection.waitUntil(session.handshake()::isAnswered, wait);
        connection.waitUntil(discover.handshake()::isAnswered, Limits.QUIET.multipliedBy(2));
        if (discover.isAccepted() || !session.isUsable()) {
            return Optional.empty();
        }
        session.awaitOpening(wait);
        eraProbe = new EraProbe(discover, Optional.of(session.handshake()));
        return Optional.of(session);
    }

    /** Asks once, as a client of both eras does. An accepted session stays open. */
    public EraProbe probeEra() {
        if (eraProbe == null) {
            eraProbe = discoverThenFallBack();
        }
        return eraProbe;
    }

    /**
     * What came of falling back to {@code initialize}; empty if the server speaks the stateless era.
     *
     * @param makeWay ends the current session, if another connection is needed
     */
    Optional<EraProbe> fallback(Runnable makeWay) {
        if (acceptsDiscover) {
            return Optional.empty();
        }
        if (eraProbe == null) {
            makeWay.run();
        }
        return Optional.of(probeEra()).filter(probe -> probe.fallback().isPresent());
    }

    private EraProbe discoverThenFallBack() {
        Opening discover = discover(scout.workingId());
        Session session = new Session(connector, discover);
        session.awaitOpening(discoverWait());
        if (session.isAccepted()) {
            return new EraProbe(session, Optional.empty());
        }
        Connection connection = session.connection();
        Exchange fallback =
                connection.send(Opening.plain(Era.HANDSHAKE.newest(), session.plainId(scout.takesOnlyStrings()))
                        .frame());
        connection.await(fallback, connector.openingWait());
        connection.await(session.handshake(), Limits.QUIET.multipliedBy(2));
        Session.giveUp(List.of(fallback));
        if (session.isAccepted()) {
            return new EraProbe(scout.knock(discover), Optional.empty());
        }
        connection.close();
        return new EraProbe(session, Optional.of(fallback));
    }

    private Duration discoverWait() {
        return connector.startup().multipliedBy(2).plus(Limits.QUIET);
    }

    /** A first message that followed a byte-order mark. */
    Exchange markedMessage(Runnable makeWay) {
        if (marked == null) {
            makeWay.run();
            visitAsOlderClient(true);
        }
        if (hidesWhichWasRead) {
            throw Halt.sameFault("The replies do not carry their ids. Fix that, and this check will be judged.");
        }
        return requireNonNull(marked);
    }

    /** An {@code initialize} that offers {@link #OLDER}, if the server read one. The current session ends. */
    Optional<Exchange> olderOpening(Session current, Runnable makeWay) {
        if (olderOpening == null) {
            olderOpening = current.repeat(Opening.plain(OLDER, current.plainId(scout.takesOnlyStrings())))
                    .orElse(null);
        }
        if (olderOpening == null && !hidesWhichWasRead) {
            makeWay.run();
            visitAsOlderClient(false);
        }
        return Optional.ofNullable(olderOpening);
    }

    /** Both go out at once, so that one start serves two checks and a server that ignores the first costs no timeout. */
    private void visitAsOlderClient(boolean withMark) {
        Connection connection = connector.open();
        List<Exchange> openings = new ArrayList<>();
        if (withMark) {
            marked = connection.send(withMark(Opening.plain(OLDER, id(1))));
            openings.add(marked);
        }
        Exchange plain = connection.send(Opening.plain(OLDER, id(5)).frame());
        openings.add(plain);
        BooleanSupplier read = () -> openings.stream().anyMatch(OtherClients::wasRead);
        connection.waitUntil(() -> read.getAsBoolean() || connection.hasOrphanFor(plain), connector.openingWait());
        connection.waitUntil(read, Limits.QUIET);
        hidesWhichWasRead = !read.getAsBoolean() && connection.hasOrphanFor(plain) && connector.changesIds();
        connection.markBusy();
        connection.close();
        olderOpening =
                openings.stream().filter(OtherClients::wasRead).findFirst().orElse(null);
    }

    public static boolean wasRead(Exchange request) {
        return request.reply()
                .filter(reply -> !reply.isError()
                        || (reply.id().equals(request.id()) && !reply.hasErrorCode(ErrorCode.PARSE_ERROR)))
                .isPresent();
    }

    private static Opening discover(Id id) {
        return Opening.plain(Era.STATELESS.newest(), id);
    }

    private static Frame withMark(Opening opening) {
        return Frame.of("\uFEFF" + new String(opening.frame().bytes(), UTF_8));
    }

    private Id id(int number) {
        return Session.numbered(number, scout.takesOnlyStrings());
    }
}
