package dev.mcpconformance.internal.checks.http;

import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Obstacle;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Message;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** HTTP requests whose headers a check chooses. No rule expects a reply to them, so the check judges the response. */
public final class OwnRequests {
    private OwnRequests() {}

    /** The POST of a request that the server is known to answer, with this change to its headers. */
    public static Input usual(Probe server, UnaryOperator<Headers> change) {
        return Input.of(server.survey().usual().question()).withHeaders(change);
    }

    /** The request by which a new client opens a connection in this revision: a POST or, on HTTP+SSE, the GET. */
    public static Input opening(Probe server, Revision revision, UnaryOperator<Headers> change) {
        Input opening = server.survey().transport() == TransportKind.SSE
                ? Input.http(Requests::listen)
                : Input.of(Opening.plain(revision, server.survey().handshake().id())
                        .frame());
        return opening.withHeaders(change).fromStranger();
    }

    /** Whether the usual request was answered as it is when nothing is changed. */
    public static boolean isServed(Probe server, HttpExchange http) {
        return server.survey().usual().isError()
                ? !http.replies().isEmpty() && http.status() != 400
                : http.isSuccess() && http.replies().stream().noneMatch(Message::isError);
    }

    /** Sends the request, and has its response judged. Returns whether it was as expected. */
    static boolean expect(Probe server, Input input, Function<HttpExchange, Optional<Finding>> judge) {
        HttpExchange http = attempt(server, input);
        http.asker()
                .ifPresentOrElse(
                        sent -> server.expect(sent, again -> again.http().flatMap(judge)),
                        () -> judge.apply(http).ifPresent(server::report));
        return judge.apply(http).isEmpty();
    }

    /** Sends the request, and returns what the server made of it. The check ends if that is not known. */
    public static HttpExchange attempt(Probe server, Input input) {
        return input.hasBody()
                ? requireResponse(server, server.ask(input).http().orElseThrow())
                : attemptAlone(server, input);
    }

    /** The same, with no request after it to see that the session goes on. */
    public static HttpExchange attemptAlone(Probe server, Input input) {
        Session session = server.session();
        HttpExchange http = server.request(input);
        session.waitUntil(http::isDecided, server.waits().timeout());
        return requireResponse(server, http);
    }

    private static HttpExchange requireResponse(Probe server, HttpExchange http) {
        if (http.status() == 429) {
            throw Halt.by(Obstacle.rateLimit(Exhibits.of(http)));
        }
        if (http.status() == 0) {
            server.report(HttpFaults.warning(
                            "This request got no HTTP response. Refuse what cannot be served with a status, and keep serving.",
                            http)
                    .showing(Symptom.NO_RESPONSE));
        } else if (http.status() >= 502 && http.status() <= 504) {
            server.report(HttpFaults.gateway("This request got status " + http.status(), http, Exhibits.of(http)));
        } else {
            return http;
        }
        throw Halt.sameFault("The request was not answered by the server: "
                + http.response().map(Excerpts::of).orElse("no response came") + ".");
    }
}
