package dev.mcpconformance.internal.probe;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** What a check of HTTP talks through: one connection, on which it may choose the headers of a request. */
public final class HttpProbe {
    private final Client client;
    private final Connection connection;
    private final Tally tally;

    HttpProbe(Client client, Connection connection, Tally tally) {
        this.client = client;
        this.connection = connection;
        this.tally = tally;
    }

    /** Makes requests as a correct client would on this connection. */
    public Requests requests() {
        return connection.overHttp().orElseThrow().requests();
    }

    /** The request that opens a connection in this revision: a POST or, on HTTP+SSE, the GET. */
    public HttpRequest opening(Revision revision) {
        return client.transport() == TransportKind.SSE
                ? requests().listen()
                : requests()
                        .post(Opening.plain(revision, client.scout().workingId())
                                .frame());
    }

    /** Sends the request with other headers, and waits for what the server makes of it. No rule expects a reply. */
    public HttpExchange attempt(HttpRequest request, UnaryOperator<Headers> change) {
        HttpExchange http = send(request, change);
        waitUntil(() -> isDecided(http), client.limits().timeout());
        if (http.status() == 429) {
            throw Halt.by(Obstacle.rateLimit(Exhibits.of(http)));
        }
        if (http.status() == 0) {
            tally.add(Finding.warn(
                            "This request got no HTTP response. Refuse what cannot be served with a status, and keep serving.",
                            Exhibits.of(http))
                    .telling("http/no-response"));
        }
        boolean gateway = http.status() >= 502 && http.status() <= 504;
        if (gateway) {
            tally.add(HttpFaults.gateway("This request got status " + http.status(), http, Exhibits.of(http)));
        }
        if (http.status() == 0 || gateway) {
            throw Halt.sameFault("The request was not answered by the server: "
                    + http.response().map(Excerpts::of).orElse("no response came") + ".");
        }
        return http;
    }

    public HttpExchange attempt(HttpRequest request) {
        return attempt(request, UnaryOperator.identity());
    }

    /** The same, without waiting. */
    public HttpExchange send(HttpRequest request, UnaryOperator<Headers> change) {
        return connection.send(request.onTrial(change));
    }

    public void waitUntil(BooleanSupplier condition, Duration most) {
        connection.waitUntil(condition, most);
    }

    private static boolean isDecided(HttpExchange http) {
        return http.isOver()
                || !http.replies().isEmpty()
                || (http.isEventStream() && http.request().body().isEmpty());
    }
}
