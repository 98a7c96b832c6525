package dev.mcpconformance.internal.probe;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes first contact, and judges nothing. A connection on which it had to try more than the plain opening is thrown
 * away, so that no server is blamed for how it takes a second {@code initialize}.
 */
public final class Scout {
    /** How long a silent server is left alone before other openings are tried on it. */
    private static final Duration BEFORE_NUDGING = Duration.ofSeconds(5);

    private static final Set<Integer> NOT_ABOUT_THE_ID =
            Set.of(ErrorCode.METHOD_NOT_FOUND, ErrorCode.INVALID_PARAMS, ErrorCode.UNSUPPORTED_VERSION);

    private final Connector connector;
    private final OtherClients otherClients;
    private List<Id> candidates = List.of(Opening.LARGE_ID, Id.of(1), Id.of("a"));
    private boolean silent;
    private boolean wantsContentLength;

    private @Nullable Exchange refusedInitialize;
    private boolean acceptedInitialize;

    public Scout(Connector connector) {
        this.connector = connector;
        this.otherClients = new OtherClients(connector, this);
    }

    public OtherClients otherClients() {
        return otherClients;
    }

    /** Returns the first opening that was accepted, or else the one that tells most. */
    public Session greet(Revision revision) {
        Session best = null;
        for (Id id : candidates) {
            if (best != null && !candidates.contains(id)) {
                continue;
            }
            Session session = knock(Opening.plain(revision, id));
            noteInitialize(session);
            if (session.isUsable()) {
                candidates = List.of(id);
                return session;
            }
            session.connection().close();
            if (best == null
                    || session.isAccepted()
                    || (session.connection().sawMessage() && !best.connection().sawMessage())) {
                best = session;
            }
            if (foundSilence() || session.isAccepted() || isFirmRefusal(session.handshake())) {
                break;
            }
        }
        if (!requireNonNull(best).connection().sawMessage() && candidates.size() > 1) {
            // No id made a difference, so the other era need not try them all.
            candidates = List.of(Id.of(1));
        }
        return best;
    }

    private static boolean isFirmRefusal(Exchange opening) {
        return opening.reply()
                .filter(reply -> reply.id().equals(opening.id()))
                .filter(reply ->
                        reply.result().isObject() || NOT_ABOUT_THE_ID.stream().anyMatch(reply::hasErrorCode))
                .isPresent();
    }

    Session knock(Opening opening) {
        Session session = new Session(connector, opening);
        Duration whole = connector.openingWait();
        Duration alone = connector.hasAnswered()
                ? whole
                : Durations.shorter(
                        Durations.shorter(BEFORE_NUDGING, connector.limits().timeout()), whole.dividedBy(2));
        if (session.awaitOpening(alone) || !session.connection().isAlive()) {
            return session;
        }
        if (!connector.hasAnswered() && nudge(session, whole.minus(alone))) {
            return knock(opening);
        }
        Session.giveUp(List.of(session.handshake()));
        return session;
    }

    /** Tries other ids, the other era and another framing on a silent server. Returns true if it was only slow to start. */
    private boolean nudge(Session session, Duration wait) {
        Connection connection = session.connection();
        Opening opening = session.opening();
        Revision otherEra = (opening.revision().era() == Era.HANDSHAKE ? Era.STATELESS : Era.HANDSHAKE).newest();
        List<Exchange> otherIds = candidates.stream()
                .filter(id -> !id.equals(opening.id()))
                .map(id -> connection.send(opening.withId(id).frame()))
                .toList();
        Exchange inOtherEra = connection.send(Opening.plain(otherEra, Id.of(2)).frame());
        Exchange withHeader = connection
                .send(List.of(opening.withId(Id.of(3)).frame()), Delivery.CONTENT_LENGTH)
                .get(0);

        connection.waitUntil(
                () -> connection.sawReply() || connection.transport().holdsUnterminatedMessage(), wait);
        connection.waitUntil(session.handshake()::isAnswered, Limits.QUIET.multipliedBy(2));
        if (!connection.sawReply()) {
            silent = connection.isAlive();
            return false;
        }
        connector.noteStartup(Durations.since(session.handshake().sent().nanos()));
        List<Id> answered =
                otherIds.stream().filter(Exchange::isAnswered).map(Exchange::id).toList();
        if (session.handshake().isAnswered()
                || (answered.isEmpty() && !inOtherEra.isAnswered() && !withHeader.isAnswered())) {
            return true;
        }
        wantsContentLength = answered.isEmpty() && !inOtherEra.isAnswered();
        silent = wantsContentLength;
        candidates = answered.isEmpty() ? List.of(opening.id()) : answered;
        return false;
    }

    /** Whether the server is gone or stayed silent to every kind of opening, so that another start would only cost time. */
    public boolean foundSilence() {
        return silent || connector.isGone();
    }

    /** A connection on which the server answered only once the request had a Content-Length header. */
    public Optional<Session> greetWithContentLength(Revision revision) {
        if ((silent && !wantsContentLength) || connector.transport() != TransportKind.STDIO) {
            return Optional.empty();
        }
        Session session = new Session(connector, Opening.plain(revision, Id.of(1)), Delivery.CONTENT_LENGTH);
        session.connection().await(session.handshake(), connector.limits().timeout());
        session.connection().close();
        return Optional.of(session).filter(answered -> answered.handshake().isSuccess());
    }

    /** The newest older revision that a server accepts which refuses an offer instead of making its own. */
    public Optional<Revision> olderThan(Revision refused) {
        Connection connection = connector.open();
        int nextId = 1;
        for (Revision older : Era.HANDSHAKE.revisions()) {
            if (older.isBefore(refused)) {
                Exchange offer =
                        connection.send(Opening.plain(older, Id.of(nextId++)).frame());
                if (!connection.await(offer, connector.openingWait()) || offer.isSuccess()) {
                    return Optional.of(older).filter(accepted -> offer.isSuccess());
                }
            }
        }
        return Optional.empty();
    }

    private void noteInitialize(Session session) {
        if (session.opening().revision().era() == Era.HANDSHAKE) {
            acceptedInitialize |= session.isAccepted();
            if (session.handshake().reply().filter(Message::isError).isPresent()) {
                refusedInitialize = session.handshake();
            }
        }
    }

    /** The refusal of a server that has accepted no {@code initialize}. */
    Optional<Exchange> refusedInitialize() {
        return Optional.ofNullable(refusedInitialize).filter(refusal -> !acceptedInitialize);
    }

    Id workingId() {
        return candidates.get(0);
    }

    boolean takesOnlyStrings() {
        return workingId() instanceof Id.Text;
    }
}
