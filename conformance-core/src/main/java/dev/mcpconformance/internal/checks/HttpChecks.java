package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.spec.TransportKind.HTTP;
import static dev.mcpconformance.internal.spec.TransportKind.SSE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.HttpProbe;
import dev.mcpconformance.internal.probe.Limits;
import dev.mcpconformance.internal.probe.Peer;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.transport.http.Origin;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.SseEvent;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Origin, the version header and the GET stream, and what real clients do with them. */
final class HttpChecks {
    private static final String FOREIGN = "conformance.invalid";
    private static final Duration PROMPTLY = Duration.ofSeconds(1);

    static final List<Check> ALL = List.of(
            check("http.origin", "A request from a foreign Origin is refused")
                    .detail(
                            "Also tries origins that only start like a local one. Serving them fails on a loopback URL, and warns on any other.")
                    .verifies("http.origin-403", "http.origin-check", "sse.origin-check")
                    .over(HTTP, SSE)
                    .run(HttpChecks::foreignOrigins),
            withHeader("http.version-header", "An unknown MCP-Protocol-Version gets status 400")
                    .verifies("http.version-header-400")
                    .run(server -> Stream.of("1900-01-01", "not-a-version").forEach(version -> {
                        HttpExchange http = server.http()
                                .attempt(usual(server), headers -> headers.with(Headers.PROTOCOL_VERSION, version));
                        if (http.status() != 400) {
                            server.fail(
                                    "A request with MCP-Protocol-Version: " + version + " got status " + http.status()
                                            + ". Check the header of each request, and answer 400 if the version is not supported.",
                                    http);
                        }
                    })),
            withHeader("http.version-header-absent", "A request without MCP-Protocol-Version is served")
                    .verifies("http.version-header-default")
                    .run(server -> {
                        HttpExchange http = server.http()
                                .attempt(usual(server), headers -> headers.without(Headers.PROTOCOL_VERSION));
                        if (!isServed(server, http)) {
                            server.warn(
                                    "A request without MCP-Protocol-Version was refused, and clients such as Zed send none. Assume the version that was negotiated, or else 2025-03-26.",
                                    http);
                        }
                    }),
            check("http.version-header-early", "initialize is served even if it names a version in a header")
                    .detail("The Vercel AI SDK sends its newest version in the header before anything is negotiated.")
                    .see("basic/transports#protocol-version-header")
                    .over(HTTP)
                    .in(Era.HANDSHAKE)
                    .run(server -> {
                        HttpProbe stranger = server.stranger();
                        Revision newest = Era.HANDSHAKE.newest();
                        HttpExchange http = stranger.attempt(
                                stranger.opening(newest),
                                headers -> headers.with(Headers.PROTOCOL_VERSION, newest.date()));
                        if (!http.isSuccess()
                                && stranger.attempt(stranger.opening(newest)).isSuccess()) {
                            server.warn(
                                    "initialize was refused for its MCP-Protocol-Version header, which the Vercel AI SDK sends before any negotiation. On initialize, go by the body.",
                                    http);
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
                        JsonNode notification = server.session()
                                .notification("notifications/conformance/no-such-thing", Json.object())
                                .json();
                        HttpProbe http = server.http();
                        HttpExchange batch = http.attempt(http.requests()
                                .post(Frame.of(Json.array().add(notification).add(notification))));
                        HttpFaults.notAccepted(batch, "A batch of notifications")
                                .ifPresent(server::report);
                    }),
            check("http.large-request", "A request of 32 KiB is served")
                    .verifies("response.one-per-request")
                    .over(HTTP, SSE)
                    .run(server -> StdioChecks.deliver(
                            server,
                            StdioChecks.padded(server, Exchange.ORDINARY_SIZE - 1),
                            Delivery.ONE_WRITE,
                            "This request is 32 KiB long. Read the whole body, however many pieces it comes in.")),
            check("http.huge-request", "A request of 1 MiB is served or refused")
                    .detail("A warning at most.")
                    .verifies("response.one-per-request")
                    .over(HTTP, SSE)
                    .at(Check.Stage.OVERSIZED)
                    .run(
                            server -> StdioChecks.deliver(
                                    server,
                                    StdioChecks.padded(server, 1 << 20),
                                    Delivery.ONE_WRITE,
                                    "This request is 1 MiB long, as one with a file or an image may be. Serve it, or refuse it with an error that has its id.")),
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

    /** The POST of a request that the server is known to answer. */
    static HttpRequest usual(Probe server) {
        return post(server, server.survey().on(CodePath.RESULT).question());
    }

    static HttpRequest post(Probe server, Question question) {
        return server.http().requests().post(server.request(question, server.plainId()));
    }

    /** Whether the {@linkplain #usual usual} request was answered as it is when nothing is changed. */
    static boolean isServed(Probe server, HttpExchange http) {
        return server.survey().on(CodePath.RESULT).isError()
                ? !http.replies().isEmpty() && http.status() != 400
                : http.isSuccess() && http.replies().stream().noneMatch(Message::isError);
    }

    private static void foreignOrigins(Probe server) {
        HttpProbe stranger = server.stranger();
        Origin own = stranger.requests().origin();
        for (String origin :
                List.of("https://" + FOREIGN, "http://localhost." + FOREIGN, "http://127.0.0.1." + FOREIGN)) {
            UnaryOperator<Headers> fromThere = headers -> headers.with(Headers.ORIGIN, origin);
            Optional<Finding> fault = judgeOrigin(
                            server, own, stranger.attempt(stranger.opening(server.revision()), fromThere))
                    .or(() -> judgeOrigin(server, own, server.http().attempt(usual(server), fromThere)));
            if (fault.isPresent()) {
                server.report(fault.get());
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
        boolean needs403 = server.transport() == HTTP && !server.revision().isBefore(Revision.V2025_11_25);
        return needs403 && http.status() != 403
                ? Optional.of(Finding.fail(
                        from + " was refused with status " + http.status() + ". It must be 403.", Exhibits.of(http)))
                : Optional.empty();
    }

    private static void getBeforePost(Probe server) {
        HttpProbe stranger = server.stranger();
        HttpExchange get = stranger.send(stranger.requests().listen(), UnaryOperator.identity());
        BooleanSupplier answered = () -> get.status() != 0 || get.isOver();
        stranger.waitUntil(answered, PROMPTLY);
        if (!answered.getAsBoolean()) {
            // A server that is only slow is as slow with this.
            server.ask(server.survey().on(CodePath.RESULT).question());
            stranger.waitUntil(answered, Limits.QUIET);
        }
        if (!answered.getAsBoolean()) {
            server.report(HttpFaults.heldGet(get));
        }
    }

    private static void resume(Probe server) {
        Sample sample = Burst.everything(server).stream()
                .filter(Sample::isCheap)
                .max(Comparator.comparing(cheap -> cheap.question().isToolCall()))
                .orElseThrow(() -> Halt.notApplicable("The server answered no request that could be repeated."));
        // On a session of its own, since a server may take a resumed stream for the client's GET stream.
        try (Peer client = server.anotherClient()) {
            HttpProbe http = client.http();
            Exchange first = client.send(sample.question(), client.plainId());
            client.await(List.of(first), server.limits().timeout());
            http.waitUntil(() -> first.http().filter(HttpExchange::isOver).isPresent(), Limits.QUIET);
            String eventId = first.http()
                    .flatMap(HttpExchange::firstEvent)
                    .map(SseEvent.Fields::id)
                    .filter(id -> !id.isEmpty())
                    .orElseThrow(() ->
                            Halt.notApplicable("The server's replies have no event ids, so no stream can be resumed."));
            Exchange second = client.send(sample.question(), client.plainId());
            client.await(List.of(second), server.limits().timeout());
            HttpExchange resumed = http.send(http.requests().resume(eventId), UnaryOperator.identity());
            BooleanSupplier mixed = () ->
                    resumed.replies().stream().anyMatch(reply -> reply.id().equals(second.id()));
            http.waitUntil(
                    () -> resumed.isOver() || !resumed.replies().isEmpty(), Limits.QUIET.plus(sample.patience()));
            http.waitUntil(() -> resumed.isOver() || mixed.getAsBoolean(), sample.patience());
            if (!resumed.isEventStream()) {
                throw Halt.notApplicable("The server did not resume the stream, which it need not do.");
            }
            if (mixed.getAsBoolean()) {
                server.fail(
                        "Resuming the stream of request "
                                + Json.write(first.id().json()) + " replayed the reply to request "
                                + Json.write(second.id().json())
                                + ", which had its own stream. Store each event with its stream, and replay only that stream.",
                        resumed);
            }
        }
    }
}
