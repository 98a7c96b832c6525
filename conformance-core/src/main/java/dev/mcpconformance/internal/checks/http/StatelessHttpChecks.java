package dev.mcpconformance.internal.checks.http;

import static dev.mcpconformance.internal.checks.http.HeaderChecks.header;
import static dev.mcpconformance.internal.checks.http.OwnRequests.attempt;
import static dev.mcpconformance.internal.checks.http.OwnRequests.expect;
import static dev.mcpconformance.internal.checks.http.OwnRequests.isServed;
import static dev.mcpconformance.internal.checks.http.OwnRequests.opening;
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
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.Headers;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What 2026-07-28 says of statuses, and of the parts of HTTP that it gave up. */
public final class StatelessHttpChecks {
    public static final List<Check> ALL = List.of(
            header("http.missing-meta-400", "A request without a required member of _meta gets status 400")
                    .verifies("http.missing-meta-400")
                    .run(server -> {
                        Input lacking = usual(server, UnaryOperator.identity())
                                .edited(request ->
                                        request.withObject("/params/_meta").remove(MetaKey.CLIENT_CAPABILITIES));
                        expect(
                                server,
                                lacking.invalid("a request whose _meta has no client capabilities"),
                                http -> http.status() == 400
                                        ? Optional.empty()
                                        : Optional.of(HttpFaults.failure(
                                                "A request whose _meta has no client capabilities got status "
                                                        + http.status() + ". It must get 400, with error -32602.",
                                                http)));
                    }),
            header("http.legacy-verbs-405", "A server of this era alone answers GET and DELETE with 405")
                    .verifies("http.legacy-verbs-405")
                    .run(server -> {
                        requireOnlyThisEra(server);
                        for (Input request : List.of(Input.http(Requests::listen), Input.http(Requests::endSession))) {
                            HttpExchange http = attempt(server, request.fromStranger());
                            if (http.status() != 405) {
                                server.report(HttpFaults.warning(
                                                "A " + http.request().method() + " got status " + http.status()
                                                        + ". Answer 405, which tells an older client that there is no stream and no session.",
                                                http)
                                        .asAdvice());
                            }
                        }
                    }),
            header("http.legacy-headers-ignored", "A server of this era alone ignores Mcp-Session-Id and Last-Event-ID")
                    .verifies("http.legacy-session-ignored", "http.legacy-resume-ignored")
                    .run(server -> {
                        requireOnlyThisEra(server);
                        ignored(server, Headers.SESSION_ID, "http.legacy-session-ignored");
                        ignored(server, Headers.LAST_EVENT_ID, "http.legacy-resume-ignored");
                    }));

    private StatelessHttpChecks() {}

    private static void ignored(Probe server, String header, String requirement) {
        HttpExchange http = attempt(
                server,
                usual(server, headers -> headers.with(header, "conformance-1")).invalid("a request with " + header));
        if (!isServed(server, http)) {
            server.report(Finding.warn(
                            "A request was refused for its " + header
                                    + " header, which means nothing in this revision. Ignore it.",
                            Exhibits.of(http))
                    .asAdvice()
                    .breaking(requirement));
        } else if (http.header(Headers.SESSION_ID).isPresent()) {
            server.report(Finding.warn(
                            "The response has Mcp-Session-Id, and this revision has no sessions. Neither issue nor echo one.",
                            Exhibits.of(http))
                    .asAdvice()
                    .breaking("http.legacy-session-ignored"));
        }
    }

    private static void requireOnlyThisEra(Probe server) {
        if (oldestHandshake(server).isPresent()) {
            throw Halt.notApplicable("The server also speaks an older revision, in which these have a meaning.");
        }
    }

    /** What the server agrees to when an older client sends initialize; empty if it speaks only the stateless era. */
    static Optional<Revision> oldestHandshake(Probe server) {

        return Stream.of(Revision.V2025_03_26, Era.HANDSHAKE.newest())
                .flatMap(offer -> attempt(server, opening(server, offer, UnaryOperator.identity())).replies().stream())
                .flatMap(reply ->
                        Revision.of(reply.result().path("protocolVersion").asText()).stream())
                .findFirst();
    }
}
