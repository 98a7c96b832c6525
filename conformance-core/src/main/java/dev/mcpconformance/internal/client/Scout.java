package dev.mcpconformance.internal.client;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.ClientMethod;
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
    private static final Set<Integer> NOT_ABOUT_THE_ID =
            Set.of(ErrorCode.METHOD_NOT_FOUND, ErrorCode.INVALID_PARAMS, ErrorCode.UNSUPPORTED_VERSION);

    private static final Set<ClientMethod> OPTIONAL = Set.of(ClientMethod.ELICITATION, ClientMethod.SAMPLING);

    private final Connector connector;
    private final Waits waits;
    private Set<ClientMethod> undeclared;
    private List<Id> candidates = List.of(Opening.LARGE_ID, Id.of(1), Id.of("a"));
    private boolean silent;
    private boolean wantsContentLength;
    private boolean acceptedInitialize;
    private boolean lacksDiscover;
    private @Nullable Exchange refusedInitialize;
    private @Nullable Session deaf;

    public Scout(Connector connector) {
        this(connector, Set.of());
    }

    /** Its openings leave out the capabilities for these. */
    public Scout(Connector connector, Set<ClientMethod> undeclared) {
        this.undeclared = undeclared;
        this.connector = connector;
        this.waits = connector.waits();
    }

    /** The check that reports what befalls a plain opening. */
    static String checkOf(Opening plain) {
        if (plain.id().equals(Opening.LARGE_ID)) {
            return "id.opening-integer";
        }
        return plain.revision().era() == Era.HANDSHAKE ? "lifecycle.initialize" : "discover.result";
    }

    Opening plainOpening(Revision revision) {
        return opening(revision, candidates.get(0));
    }

    private Opening opening(Revision revision, Id id) {
        Opening plain = Opening.plain(revision, id).without(undeclared);
        return deaf == null ? plain : plain.with(Opening.Habit.WAIT_UNTIL_READY);
    }

    /** Returns the first opening that was accepted, or else the one that tells most. */
    public Session greet(Revision revision) {
        Session best = null;
        for (Id id : candidates) {
            if (best != null && !candidates.contains(id)) {
                continue;
            }
            Session session = knock(opening(revision, id));
            noteInitialize(session);
            if (session.isUsable()) {
                candidates = List.of(id);
                connector.noteOpenedBy(id);
                return session;
            }
            session.end();
            if (best == null || session.isAccepted() || (session.sawMessage() && !best.sawMessage())) {
                best = session;
            }
            if (foundSilence() || session.isAccepted() || isFirmRefusal(session.handshake())) {
                break;
            }
        }
        Optional<Session> modest = greetWithFewerCapabilities(requireNonNull(best));
        if (modest.isEmpty() && !best.sawMessage() && candidates.size() > 1) {
            // No id made a difference, so the other era need not try them all.
            candidates = List.of(Id.of(1));
        }
        return modest.orElse(best);
    }

    /** A server that cannot read a capability is tested without it. The check of a client that declares everything reports that. */
    private Optional<Session> greetWithFewerCapabilities(Session refused) {
        boolean isOfAnotherEra = refused.handshake()
                .reply()
                .filter(reply -> reply.hasErrorCode(ErrorCode.METHOD_NOT_FOUND)
                        || reply.hasErrorCode(ErrorCode.UNSUPPORTED_VERSION))
                .isPresent();
        if (refused.opening().revision().era() != Era.HANDSHAKE
                || refused.handshake().isSuccess()
                || isOfAnotherEra
                || wantsContentLength
                || connector.isGone()
                || undeclared.containsAll(OPTIONAL)) {
            return Optional.empty();
        }
        Session session = begin(refused.opening().without(OPTIONAL));
        if (!Handshake.complete(session, waits, waits.beforeOtherOpenings()) || !session.isUsable()) {
            session.connection().markBusy();
            session.end();
            return Optional.empty();
        }
        undeclared = OPTIONAL;
        silent = false;
        acceptedInitialize = true;
        candidates = List.of(session.opening().id());
        connector.noteOpenedBy(session.opening().id());
        return Optional.of(session);
    }

    private static boolean isFirmRefusal(Exchange opening) {
        return opening.reply()
                .filter(reply -> reply.id().equals(opening.id()))
                .filter(reply ->
                        reply.result().isObject() || NOT_ABOUT_THE_ID.stream().anyMatch(reply::hasErrorCode))
                .isPresent();
    }

    private Session begin(Opening opening) {
        return Handshake.begin(connector, connector.open(), opening, checkOf(opening));
    }

    private Session knock(Opening opening) {
        Session session = begin(opening);
        Duration whole = waits.opening();
        Duration alone = waits.beforeOtherOpenings();
        if (Handshake.complete(session, waits, alone) || !session.connection().isAlive()) {
            return session;
        }
        if (!waits.hasStarted() && tryOtherOpenings(session, whole.minus(alone))) {
            return knock(opening(opening.revision(), opening.id()));
        }
        session.connection().giveUp(List.of(session.handshake()));
        return session;
    }

    /** Tries other ids, the other era and another framing on a silent server. Returns true if the opening was not at fault. */
    private boolean tryOtherOpenings(Session session, Duration wait) {
        Connection connection = session.connection();
        Opening opening = session.opening();
        Revision otherEra = (opening.revision().era() == Era.HANDSHAKE ? Era.STATELESS : Era.HANDSHAKE).newest();
        Exchange likeTheFirst = send(
                session,
                opening.withId(
                        opening.id().equals(Opening.LARGE_ID)
                                ? Opening.NEXT_TO_LARGE_ID
                                : session.nextId(opening.id() instanceof Id.Text)),
                Delivery.ONE_WRITE);
        List<Exchange> otherIds = candidates.stream()
                .filter(id -> !id.equals(opening.id()))
                .map(id -> send(session, opening.withId(id), Delivery.ONE_WRITE))
                .toList();
        Exchange inOtherEra = send(session, Opening.plain(otherEra, Id.of(2)), Delivery.ONE_WRITE);
        Exchange withHeader = send(session, opening.withId(Id.of(3)), Delivery.CONTENT_LENGTH);
        connection.waitUntil(
                () -> connection.sawReply() || connection.transport().holdsUnterminatedMessage(), wait);
        connection.waitUntil(session.handshake()::isAnswered, Waits.SETTLING.multipliedBy(2));
        if (!connection.sawReply()) {
            silent = connection.isAlive();
            return false;
        }
        waits.noteStartup(connector.clock().since(session.handshake().sent().nanos()));
        if (!session.handshake().isAnswered()
                && likeTheFirst.isSuccess()
                && connector.transport() == TransportKind.STDIO) {
            connection.giveUp(List.of(session.handshake()));
            deaf = session;
            return true;
        }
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

    private static Exchange send(Session session, Opening opening, Delivery delivery) {
        return session.send(Input.of(opening.frame()).delivered(delivery), Journal.Role.FENCE);
    }

    /** The first session, if the server lost its opening request and answered the same one later. */
    public Optional<Session> deafAtStart() {
        return Optional.ofNullable(deaf);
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
        Opening opening = Opening.plain(revision, Id.of(1)).without(undeclared);
        Session session = new Session(connector, connector.open(), opening, checkOf(opening));
        session.connection()
                .await(
                        session.send(
                                Input.of(opening.frame()).delivered(Delivery.CONTENT_LENGTH), Journal.Role.OPENING),
                        waits.timeout());
        session.end();
        return Optional.of(session).filter(answered -> answered.handshake().isSuccess());
    }

    /** The newest older revision that a server accepts which refuses an offer instead of making its own. */
    public Optional<Revision> olderThan(Revision refused) {
        Session session = new Session(connector, connector.open(), plainOpening(refused), "");
        for (Revision older : Era.HANDSHAKE.revisions()) {
            if (older.isBefore(refused)) {
                Exchange offer = send(session, Opening.plain(older, session.nextId()), Delivery.ONE_WRITE);
                if (!session.connection().await(offer, waits.opening()) || offer.isSuccess()) {
                    return Optional.of(older).filter(accepted -> offer.isSuccess());
                }
            }
        }
        return Optional.empty();
    }

    /** Whether the server has been seen to turn down an opening {@code server/discover}. */
    public boolean lacksDiscover() {
        return lacksDiscover;
    }

    void learnFrom(Session session) {
        if (session.sent(Journal.Role.DISCOVER).isPresent()
                && session.sent(Journal.Role.MARKED)
                        .filter(marked -> !session.isAccepted())
                        .isEmpty()) {
            lacksDiscover = !session.acceptedDiscover();
        }
    }

    /** Offers the stateless era to a server that answers {@code initialize}. That request shows whether silence is an answer. */
    public Session greetInPassing(Revision revision) {
        Session session = begin(plainOpening(revision));
        if (!Handshake.complete(session, waits, waits.unusualOpening())) {
            session.connection()
                    .await(
                            send(session, Opening.plain(Era.HANDSHAKE.newest(), session.nextId()), Delivery.ONE_WRITE),
                            waits.opening());
            session.connection().await(session.handshake(), Waits.SETTLING.multipliedBy(2));
            return session.isAccepted() ? knock(session.opening()) : session;
        }
        return session;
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
    public Optional<Exchange> refusedInitialize() {
        return Optional.ofNullable(refusedInitialize).filter(refusal -> !acceptedInitialize);
    }
}
