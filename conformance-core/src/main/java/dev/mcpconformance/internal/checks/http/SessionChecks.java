package dev.mcpconformance.internal.checks.http;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.checks.http.OwnRequests.attemptAlone;
import static dev.mcpconformance.internal.checks.http.OwnRequests.expect;
import static dev.mcpconformance.internal.checks.http.OwnRequests.isServed;
import static dev.mcpconformance.internal.checks.http.OwnRequests.usual;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.Headers;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The sessions of Streamable HTTP: their ids, and their end. */
public final class SessionChecks {
    /** As many hexadecimal digits hold 48 bits. */
    private static final int ENOUGH_TO_GUESS = 12;

    private static final String NEVER_ISSUED = "0b9d6c52-7e1f-4a38-9c40-5d2e8f6a1b73";

    public static final List<Check> ALL = List.of(
            session("session.id-unique", "Session ids differ, and cannot be guessed from each other")
                    .verifies("session.id-unique")
                    .run(server -> {
                        String first = requireSession(server);
                        Probe other = server.anotherClient();
                        String second = requireSession(other);
                        if (differingCharacters(first, second) < ENOUGH_TO_GUESS) {
                            server.report(HttpFaults.warning(
                                    "Two session ids are equal or nearly so, so one client can guess another's and act in its session. Draw each from a secure random source.",
                                    other.session().handshake().http().orElseThrow()));
                        }
                    }),
            session("session.missing-400", "A request without its session id gets status 400")
                    .detail("A server that serves it needs no session, and passes.")
                    .verifies("session.missing-400")
                    .run(server -> {
                        requireSession(server);
                        expect(
                                server,
                                usual(server, headers -> headers.without(Headers.SESSION_ID))
                                        .invalid("a request without its session id"),
                                http -> http.status() == 400 || isServed(server, http)
                                        ? Optional.empty()
                                        : Optional.of(HttpFaults.warning(
                                                        "A request without Mcp-Session-Id was refused with status "
                                                                + http.status() + ". Answer 400.",
                                                        http)
                                                .asAdvice()));
                    }),
            session("session.ended-404", "A request in a session that has ended gets status 404")
                    .detail(
                            "Ends a session with DELETE. If the server does not allow that, an id that it never issued stands in, and only warns.")
                    .verifies("session.ended-404")
                    .run(SessionChecks::ended));

    private SessionChecks() {}

    private static Check.Builder session(String id, String title) {
        return check(id, title).over(TransportKind.HTTP).in(Era.HANDSHAKE);
    }

    private static String requireSession(Probe client) {
        return client.session()
                .http()
                .sessionId()
                .orElseThrow(() -> Halt.notApplicable("The server issues no session id."));
    }

    /** The length of what is left when the start and the end that both have are taken off. */
    private static int differingCharacters(String one, String other) {
        int shorter = Math.min(one.length(), other.length());
        int start = 0;
        int end = 0;
        while (start < shorter && one.charAt(start) == other.charAt(start)) {
            start++;
        }
        while (start + end < shorter && one.charAt(one.length() - 1 - end) == other.charAt(other.length() - 1 - end)) {
            end++;
        }
        return shorter - start - end;
    }

    private static void ended(Probe server) {
        requireSession(server);
        Probe client = server.anotherClient();
        // A request that is answered shows that the handshake has arrived.
        client.ask(server.survey().usual().question());
        HttpExchange delete = attemptAlone(client, Input.http(Requests::endSession));
        if (delete.status() == 200 || delete.status() == 204) {
            judgeEnded(server, delete, attemptAlone(client, usual(server, UnaryOperator.identity())));
        } else {
            judgeUnknown(
                    server,
                    attemptAlone(client, usual(server, headers -> headers.with(Headers.SESSION_ID, NEVER_ISSUED))));
        }
    }

    private static void judgeEnded(Probe server, HttpExchange delete, HttpExchange after) {
        if (after.status() != 404) {
            server.report(Finding.fail(
                    after.isSuccess()
                            ? "DELETE got status " + delete.status()
                                    + ", and the session was still served. End it and answer 404 from then on, or refuse DELETE with 405."
                            : "A request in a session that had ended got status " + after.status()
                                    + ". Only 404 tells a client to open a new session; with any other it is stuck.",
                    Exhibits.of(delete, after)));
        }
    }

    private static void judgeUnknown(Probe server, HttpExchange http) {
        if (http.isSuccess()) {
            throw Halt.notApplicable("The server does not end a session on DELETE, and serves any session id.");
        }
        if (http.status() != 404) {
            server.report(HttpFaults.warning(
                    "A request with an unknown session id, as after a restart, got status " + http.status()
                            + ". Only 404 tells a client to open a new session.",
                    http));
        }
    }
}
