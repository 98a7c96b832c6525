package dev.mcpconformance.internal.checks.http;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.checks.http.OwnRequests.attempt;
import static dev.mcpconformance.internal.checks.http.OwnRequests.expect;
import static dev.mcpconformance.internal.checks.http.OwnRequests.isServed;
import static dev.mcpconformance.internal.checks.http.OwnRequests.opening;
import static dev.mcpconformance.internal.checks.http.OwnRequests.usual;
import static dev.mcpconformance.internal.spec.TransportKind.HTTP;
import static dev.mcpconformance.internal.spec.TransportKind.SSE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.LongRequest;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.concurrency.Burst;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.client.Waits;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.internal.wire.SseEvent;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Origin, the version header and the GET stream, and what real clients do with them. */
public final class HttpChecks {
    static final String FOREIGN = "conformance.invalid";

    public static final List<Check> ALL = List.of(
            check("http.origin", "A request from a foreign Origin is refused")
                    .detail(
                            "Also tries origins that only start like a local one. Serving them fails on a loopback URL, and warns on any other.")
                    .verifies("http.origin-403", "http.origin-check", "sse.origin-check")
                    .over(HTTP, SSE)
                    .run(HttpChecks::foreignOrigins),
            withHeader("http.version-header", "An unknown MCP-Protocol-Version gets status 400")
                    .verifies("http.version-header-400")
                    .run(server -> Stream.of("1900-01-01", "not-a-version")
                            .forEach(version -> expect(
                                    server,
                                    usual(server, headers -> headers.with(Headers.PROTOCOL_VERSION, version))
                                            .invalid("a request with an unknown MCP-Protocol-Version"),
                                    http -> Optional.of(http)
                                            .filter(any -> http.status() != 400)
                                            .map(any -> HttpFaults.failure(
                                                    "A request with MCP-Protocol-Version: " + version + " got status "
                                                            + http.status()
                                                            + ". Check the header of each request, and answer 400 if the version is not supported.",
                                                    http))))),
            withHeader("http.version-header-absent", "A request without MCP-Protocol-Version is served")
                    .verifies("http.version-header-default")
                    .run(server -> expect(
                            server,
                            usual(server, headers -> headers.without(Headers.PROTOCOL_VERSION))
                                    .invalid("a request without MCP-Protocol-Version"),
                            http -> isServed(server, http)
                                    ? Optional.empty()
                                    : Optional.of(HttpFaults.warning(
                                                    "A request without MCP-Protocol-Version was refused, and clients such as Zed send none. Assume the version that was negotiated, or else 2025-03-26.",
                                                    http)
                                            .asInferred()))),
            check("http.version-header-early", "initialize is served even if it names a version in a header")
                    .detail("The Vercel AI SDK sends its newest version in the header before anything is negotiated.")
                    .see("basic/transports#protocol-version-header")
                    .over(HTTP)
                    .in(Era.HANDSHAKE)
                    .run(server -> {
                        Revision newest = Era.HANDSHAKE.newest();
                        HttpExchange http = attempt(
                                server,
                                opening(
                                        server,
                                        newest,
                                        headers -> headers.with(Headers.PROTOCOL_VERSION, newest.date())));
                        if (!http.isSuccess()
                                && attempt(server, opening(server, newest, UnaryOperator.identity()))
                                        .isSuccess()) {
                            server.report(HttpFaults.warning(
                                    "initialize was refused for its MCP-Protocol-Version header, which the Vercel AI SDK sends before any negotiation. On initialize, go by the body.",
                                    http));
                        }
                    }),
            check("http.get-before-post", "A GET before any POST is answered at once")
                    .detail("Any status passes. The connector of Claude Desktop is reported to begin this way.")
                    .see("basic/transports#listening-for-messages-from-the-server")
                    .over(HTTP)
                    .in(Era.HANDSHAKE)
                    .run(HttpChecks::getBeforePost),
            check("http.batch-202", "A batch of notifications gets status 202 and no body")
                    .verifies("http.batch-202")
                    .over(HTTP)
                    .in(revision -> revision == Revision.V2025_03_26)
                    .run(server -> {
                        JsonNode notification =
                                Opening.message(Id.ABSENT, "notifications/conformance/no-such-thing", Json.object());
                        expect(
                                server,
                                Input.of(Frame.of(Json.array().add(notification).add(notification)))
                                        .withHeaders(UnaryOperator.identity())
                                        .having(Trait.of("a batch of notifications")),
                                batch -> HttpFaults.notAccepted(batch, "A batch of notifications"));
                    }),
            check("http.large-request", "A request of 32 KiB is served")
                    .verifies("response.one-per-request")
                    .over(HTTP, SSE)
                    .run(server -> LongRequest.deliver(
                            server,
                            LongRequest.of(server, Exchange.ORDINARY_SIZE - 1),
                            "a request of 32 KiB",
                            "Read the whole body, however many pieces it comes in.")),
            check("http.huge-request", "A request of 1 MiB is served or refused")
                    .detail("A warning at most.")
                    .verifies("response.one-per-request")
                    .over(HTTP, SSE)
                    .needs(Need.ODD_INPUT)
                    .run(LongRequest::deliverHuge),
            check("http.replay-same-stream", "A resumed stream replays nothing of another stream")
                    .verifies("http.replay-same-stream")
                    .over(HTTP)
                    .in(Era.HANDSHAKE)
                    .run(HttpChecks::resume));

    private HttpChecks() {}

    private static Check.Builder withHeader(String id, String title) {
        return check(id, title)
                .over(HTTP)
                .in(revision -> revision.era() == Era.HANDSHAKE && !revision.isBefore(Revision.V2025_06_18));
    }

    private static void foreignOrigins(Probe server) {
        Origin own = server.session().http().origin();
        Function<HttpExchange, Optional<Finding>> refusal = http -> judgeOrigin(server, own, http);
        // Any web page can make a browser send this, so it is no input that excuses a crash.
        Trait foreign = Trait.of("a request from a foreign Origin", "Answer it with 403, and keep serving.");
        for (String origin :
                List.of("https://" + FOREIGN, "http://localhost." + FOREIGN, "http://127.0.0.1." + FOREIGN)) {
            UnaryOperator<Headers> fromThere = headers -> headers.with(Headers.ORIGIN, origin);
            Session session = server.session();
            if (!expect(
                            server,
                            opening(server, server.survey().revision(), fromThere)
                                    .having(foreign),
                            refusal)
                    || !session.isUsable()
                    || !expect(server, usual(server, fromThere).having(foreign), refusal)
                    || !session.isUsable()) {
                return;
            }
        }
    }

    private static Optional<Finding> judgeOrigin(Probe server, Origin own, HttpExchange http) {
        String from = "A request from the origin "
                + http.request().headers().get(Headers.ORIGIN).orElseThrow();
        if (http.isSuccess()) {
            return Optional.of(Finding.of(
                    own.isLoopback() ? Verdict.FAIL : Verdict.WARN,
                    from
                            + " was served, so a web page can reach the server through its visitor's browser. Compare the whole Origin of every request with a list, and answer 403 to any other.",
                    Exhibits.of(http)));
        }
        boolean needs403 = server.survey().transport() == HTTP
                && !server.survey().revision().isBefore(Revision.V2025_11_25);
        return needs403 && http.status() != 403
                ? Optional.of(Finding.fail(
                        from + " was refused with status " + http.status() + ". It must be 403.", Exhibits.of(http)))
                : Optional.empty();
    }

    private static void getBeforePost(Probe server) {
        Session session = server.session();
        HttpExchange get = server.request(Input.http(Requests::listen).fromStranger());
        BooleanSupplier answered = () -> get.status() != 0 || get.isOver();
        if (!session.waitUntil(answered, server.waits().brief())) {
            // A server that is only slow is as slow with this.
            server.ask(server.survey().usual().question());
            if (!session.waitUntil(answered, Waits.SETTLING)) {
                server.report(HttpFaults.heldGet(get));
            }
        }
    }

    private static void resume(Probe server) {
        Sample sample = Burst.soFar(server).stream()
                .filter(Sample::isCheap)
                .max(Comparator.comparing(cheap -> cheap.question().isToolCall()))
                .orElseThrow(() -> Halt.notApplicable("The server answered no request that could be repeated."));
        // On a session of its own, since a server may take a resumed stream for the client's GET stream.
        Probe client = server.anotherClient();
        Session session = client.session();
        Exchange first = client.ask(sample.question());
        session.waitUntil(() -> first.http().filter(HttpExchange::isOver).isPresent(), Waits.SETTLING);
        String eventId = first.http()
                .flatMap(HttpExchange::firstEvent)
                .map(SseEvent.Fields::id)
                .filter(id -> !id.isEmpty())
                .orElseThrow(() ->
                        Halt.notApplicable("The server's replies have no event ids, so no stream can be resumed."));
        Exchange second = client.ask(sample.question());
        HttpExchange resumed = client.request(Input.http(requests -> requests.resume(eventId)));
        BooleanSupplier mixed =
                () -> resumed.replies().stream().anyMatch(reply -> reply.id().equals(second.id()));
        session.waitUntil(
                () -> resumed.isOver() || !resumed.replies().isEmpty(), Waits.SETTLING.plus(sample.patience()));
        session.waitUntil(() -> resumed.isOver() || mixed.getAsBoolean(), sample.patience());
        if (!resumed.isEventStream()) {
            throw Halt.notApplicable("The server did not resume the stream, which it need not do.");
        }
        if (mixed.getAsBoolean()) {
            server.report(HttpFaults.failure(
                    "Resuming the stream of request "
                            + Json.write(first.id().json()) + " replayed the reply to request "
                            + Json.write(second.id().json())
                            + ", which had its own stream. Store each event with its stream, and replay only that stream.",
                    resumed));
        }
    }
}
