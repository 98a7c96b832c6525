package dev.mcpconformance.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Opens a session: the opening request, and what its habits put around it. */
final class Handshake {
    /** No check uses these ids. */
    private static final int MARKED_ID = 951;

    private static final int DISCOVER_ID = 954;

    private static final Trait EARLY = Trait.of("a request before notifications/initialized, as VS Code sends");

    private Handshake() {}

    /** Sends all up to the opening request, and does not wait for its reply. */
    static Session begin(Connector connector, Connection connection, Opening opening, String check) {
        Session session = new Session(connector, connection, opening, check);
        Set<Opening.Habit> habits = opening.habits();
        if (habits.contains(Opening.Habit.WAIT_UNTIL_READY)) {
            awaitReadiness(session, connector.waits().opening());
        }
        boolean discovers = habits.contains(Opening.Habit.DISCOVER_FIRST);
        Opening first = Opening.plain(
                discovers ? Era.STATELESS.newest() : opening.revision(),
                Session.numbered(DISCOVER_ID, connector.takesOnlyStrings()));
        if (habits.contains(Opening.Habit.BYTE_ORDER_MARK)) {
            Frame unmarked = first.withId(Session.numbered(MARKED_ID, connector.takesOnlyStrings()))
                    .frame();
            session.send(unjudged(Frame.of("\uFEFF" + new String(unmarked.bytes(), UTF_8))), Journal.Role.MARKED);
        }
        if (discovers) {
            Exchange discover = session.send(unjudged(first.frame()), Journal.Role.DISCOVER);
            session.waitUntil(() -> session.isOver(discover), connector.waits().unusualOpening());
        }
        if (!session.acceptedDiscover()) {
            session.send(Input.of(opening.frame()).by(check), Journal.Role.OPENING);
        }
        return session;
    }

    static Input unjudged(Frame frame) {
        return Input.of(frame).as(Intent.UNJUDGED);
    }

    /** Pings until the server answers. Returns whether it did. */
    static boolean awaitReadiness(Session session, Duration most) {
        Connection connection = session.connection();
        for (Duration waited = Duration.ZERO;
                !connection.sawReply() && connection.isAlive() && waited.compareTo(most) < 0;
                waited = waited.plus(Waits.SETTLING)) {
            session.send(
                    unjudged(Frame.of(session.request(Question.of("ping"), session.nextId()))), Journal.Role.FENCE);
            connection.waitUntil(connection::sawReply, Waits.SETTLING);
        }
        return connection.sawReply();
    }

    /** Waits for the reply to the opening request, and completes the handshake if the server accepted it. */
    static boolean complete(Session session, Waits waits, Duration wait) {
        Connection connection = session.connection();
        if (!connection.await(session.handshake(), wait)) {
            return false;
        }
        session.sent(Journal.Role.DISCOVER)
                .ifPresent(discover ->
                        connection.waitUntil(() -> session.isOver(discover), Waits.SETTLING.multipliedBy(2)));
        if (!session.opening().hasPrelude()) {
            long firstWrite = session.journal().entries().get(0).nanos();
            waits.noteStartup(session.handshake()
                    .latency()
                    .plusNanos(session.handshake().sent().nanos() - firstWrite));
        }
        if (session.isAccepted() && session.opening().revision().era() == Era.HANDSHAKE) {
            if (session.opening().habits().contains(Opening.Habit.EARLY_REQUEST)) {
                sendEarlyRequest(session);
            }
            session.send(
                    Input.notification("notifications/initialized", Json.object())
                            .by("notification.initialized"),
                    Journal.Role.INITIALIZED);
        }
        return true;
    }

    /** A server may hold the request until the handshake ends, so the wait is short. */
    private static void sendEarlyRequest(Session session) {
        JsonNode capabilities = session.capabilities();
        Question question = capabilities.has("logging")
                ? Question.of("logging/setLevel", Json.object().put("level", "debug"))
                : Question.of(capabilities.has("tools") ? "tools/list" : "ping");
        Input early = Input.of(question).as(Intent.MAY_BE_REFUSED).having(EARLY).by("lifecycle.early-request");
        Exchange request = session.send(early, Journal.Role.EARLY_REQUEST);
        session.connection().await(request, Waits.SETTLING);
        session.leaveOverdue(List.of(request));
    }

    static boolean isAccepted(Exchange opening, Revision offered) {
        JsonNode result = opening.result();
        if (!result.isObject() || opening.reply().filter(Message::isError).isPresent()) {
            return false;
        }
        if (offered.era() == Era.HANDSHAKE) {
            return opening.method().equals("initialize");
        }
        // An older server may answer any method with an empty result, or with that of initialize.
        JsonNode versions = result.path("supportedVersions");
        return versions.isArray()
                ? Json.elements(versions).anyMatch(version -> version.asText().equals(offered.date()))
                : (result.has("resultType") || result.has("capabilities")) && !result.has("protocolVersion");
    }
}
