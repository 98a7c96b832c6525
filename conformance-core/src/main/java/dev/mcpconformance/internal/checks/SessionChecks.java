package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.HttpProbe;
import dev.mcpconformance.internal.probe.Peer;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import java.util.List;
import java.util.function.Supplier;

/** The sessions of Streamable HTTP: their ids, and their end. */
final class SessionChecks {
    /** As many hexadecimal digits hold 48 bits. */
    private static final int ENOUGH_TO_GUESS = 12;

    private static final String NEVER_ISSUED = "0b9d6c52-7e1f-4a38-9c40-5d2e8f6a1b73";

    static final List<Check> ALL = List.of(
            session("session.id-unique", "Session ids differ, and cannot be guessed from each other")
                    .verifies("session.id-unique")
                    .run(server -> {
                        String first = requireSession(server.http());
                        try (Peer other = server.anotherClient()) {
                            String second = requireSession(other.http());
                            if (differingCharacters(first, second) < ENOUGH_TO_GUESS) {
                                server.warn(
                                        "Two session ids are equal or nearly so, so one client can guess another's and act in its session. Draw each from a secure random source.",
                                        other.session().handshake().http().orElseThrow());
                            }
                        }
                    }),
            session("session.missing-400", "A request without its session id gets status 400")
                    .detail("A server that serves it needs no session, and passes.")
                    .verifies("session.missing-400")
                    .run(server -> {
                        requireSession(server.http());
                        HttpExchange http = server.http()
                                .attempt(HttpChecks.usual(server), headers -> headers.without(Headers.SESSION_ID));
                        if (http.status() != 400 && !HttpChecks.isServed(server, http)) {
                            server.warn(
                                    "A request without Mcp-Session-Id was refused with status " + http.status()
                                            + ". Answer 400.",
                                    http);
                        }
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

    private static String requireSession(HttpProbe http) {
        return http.requests().sessionId().orElseThrow(() -> Halt.notApplicable("The server issues no session id."));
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
        requireSession(server.http());
        Question question = server.survey().on(CodePath.RESULT).question();
        try (Peer client = server.anotherClient()) {
            HttpProbe http = client.http();
            Supplier<HttpRequest> request =
                    () -> http.requests().post(Frame.of(client.session().request(question, client.plainId())));
            // A request that is answered shows that the handshake has arrived.
            client.await(
                    List.of(client.send(question, client.plainId())),
                    server.limits().timeout());
            HttpExchange delete = http.attempt(http.requests().endSession());
            if (delete.status() == 200 || delete.status() == 204) {
                judgeEnded(server, delete, http.attempt(request.get()));
            } else {

                judgeUnknown(
                        server, http.attempt(request.get(), headers -> headers.with(Headers.SESSION_ID, NEVER_ISSUED)));
            }
        }
    }

    private static void judgeEnded(Probe server, HttpExchange delete, HttpExchange after) {
        if (after.status() != 404) {
            server.fail(
                    after.isSuccess()
                            ? "DELETE got status " + delete.status()
                                    + ", and the session was still served. End it and answer 404 from then on, or refuse DELETE with 405."
                            : "A request in a session that had ended got status " + after.status()
                                    + ". Only 404 tells a client to open a new session; with any other it is stuck.",
                    delete,
                    after);
        }
    }

    private static void judgeUnknown(Probe server, HttpExchange http) {
        if (http.isSuccess()) {
            throw Halt.notApplicable("The server does not end a session on DELETE, and serves any session id.");
        }
        if (http.status() != 404) {
            server.warn(
                    "A request with an unknown session id, as after a restart, got status " + http.status()
                            + ". Only 404 tells a client to open a new session.",
                    http);
        }
    }
}
