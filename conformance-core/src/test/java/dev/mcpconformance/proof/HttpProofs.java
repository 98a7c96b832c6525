package dev.mcpconformance.proof;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.List;
import java.util.stream.Stream;

/** The faults that show only over HTTP. */
final class HttpProofs {
    /** Every check but those few that give a rule each kind of message, and each kind of HTTP exchange. */
    static final String[] BEYOND_THE_BASICS = Checks.ALL.stream()
            .map(check -> check.info().id())
            .filter(
                    id -> !id.matches(
                            "(http|session|header|auth)\\..*|lifecycle.initialize|discover.(result|fallback)|tools.(list|call|unknown)|notification.(initialized|unknown)|response.from-client|version.unsupported|error.(unknown-method|not-json)|concurrency.(clients|cached-reply)"))
            .toArray(String[]::new);

    static final List<Proof> ALL = Stream.of(statuses(), streams(), clients(), sessions(), headers(), messages())
            .flatMap(List::stream)
            .toList();

    private HttpProofs() {}

    static Proof fails(String fault, String check, String says) {
        return light(Proof.fails(fault, check, says));
    }

    static Proof advises(String fault, String check, String says) {
        return light(Proof.advises(fault, check, says));
    }

    static Proof warns(String fault, String check, String says) {
        return light(Proof.warns(fault, check, says));
    }

    /** A check runs alone. A rule needs some traffic. */
    private static Proof light(Proof proof) {
        boolean isRule = Rules.ALL.stream().anyMatch(rule -> rule.info().id().equals(proof.check()));
        return (isRule ? proof.with(options -> options.skip(BEYOND_THE_BASICS)) : proof.alone())
                .over(TransportKind.HTTP);
    }

    /** Long enough for two requests to overlap on a loaded machine. */
    private static ConformanceOptions withSlowTool(ConformanceOptions options) {
        return options.slowTool("sleep", "{\"ms\":1500}");
    }

    private static List<Proof> statuses() {
        return List.of(
                fails("notification-200", "http.notification-202", "got status 200 and a body"),
                fails("notification-204", "http.notification-202", "got status 204"),
                fails("notification-202-body", "http.notification-202", "got status 202 and a body"),
                warns("notification-post-hangs", "http.notification-202", "while later requests were served"),
                fails("response-200", "http.response-202", "A response got status 200"),
                fails("batch-200", "http.batch-202", "A batch of notifications got status 200")
                        .in("2025-03-26"),
                fails("content-type-text", "http.content-type", "Content-Type is text/plain"),
                fails("json-labelled-sse", "http.content-type", "plain JSON and is labelled text/event-stream"),
                fails("sse-labelled-json", "http.content-type", "an event stream and is labelled application/json"),
                fails("request-202", "tools.list", "got status 202 and no JSON-RPC reply"),
                fails("unknown-method-500", "error.unknown-method", "<h1>Internal Server Error</h1>"),
                warns("gateway-blocks", "id.punctuation", "A gateway, a firewall"),
                fails("body-8k-limit", "http.large-request", "to a request of 32 KiB"),
                warns("body-64k-limit", "http.huge-request", "got status 413"),
                fails("version-header-ignored", "http.version-header", "1900-01-01 got status 200"),
                warns("version-header-required", "http.version-header-absent", "Zed"),
                warns("version-header-before-negotiation", "http.version-header-early", "Vercel AI SDK"),
                warns("discover-500", "discover.fallback", "got status 500"),
                warns("discover-spoils-opening", "discover.fallback", "After server/discover the server"),
                fails("get-200-json", "http.get-stream", "reconnect without end"),
                fails("get-404", "http.get-stream", "Cursor"),
                warns("get-held", "http.get-before-post", "Claude Desktop"),
                fails("origin-unchecked", "http.origin", "https://conformance.invalid was served"),
                fails("origin-unchecked", "http.origin", "GET /sse").over(TransportKind.SSE),
                fails("origin-unchecked", "http.origin", "was served").in("2025-06-18"),
                fails("origin-prefix", "http.origin", "http://localhost.conformance.invalid was served"),
                fails("origin-only-on-opening", "http.origin", "Mcp-Session-Id"),
                fails("origin-400", "http.origin", "It must be 403"));
    }

    private static List<Proof> streams() {
        return List.of(
                fails("sse-unterminated", "http.sse-terminated", "No blank line follows this event")
                        .also("warn http.stream-ends"),
                warns("sse-done-marker", "http.messages-only", "[DONE]"),
                warns("sse-event-name", "http.messages-only", "not named message"),
                advises("sse-not-primed", "http.stream-priming", "an id and empty data"),
                fails("event-id-repeated", "http.event-id-unique", "already used on another stream")
                        .also("warn http.resume"),
                warns("stream-left-open", "http.stream-ends", "after its reply"),
                fails("stream-without-reply", "tools.unknown", "ended without its reply")
                        .in("2025-06-18"),
                advises("polling-without-retry", "http.stream-early-close", "no retry field"),
                warns("listen-stream-closed", "subscription.stream", "without answering it")
                        .with(options -> options.only("subscription.*"))
                        .stateless(),
                advises("sse-buffered", "http.stream-no-buffering", "X-Accel-Buffering")
                        .stateless(),
                fails("reply-on-get", "http.reply-on-own-post", "A reply came on the GET stream")
                        .also("fail response.duplicate"),
                warns("progress-on-get", "http.stream-related", "Progress came on the GET stream"),
                fails("progress-broadcast", "http.no-broadcast", "gets it twice"),
                fails("progress-on-latest-post", "http.stream-related", "on the stream of another")
                        .stateless()
                        .with(options -> options.only("http.stream-related")
                                .skip(Stream.of(BEYOND_THE_BASICS)
                                        .filter(id -> !id.equals("concurrency.tool-calls"))
                                        .toArray(String[]::new))),
                fails("get-cannot-reopen", "http.get-reopen", "a new GET of the session got status 400"),
                warns("drop-cancels-call", "http.resume", "the reply never came"),
                warns("compression-holds-events", "http.compression", "Do not compress text/event-stream"),
                warns("compression-holds-events", "http.compression", "Do not compress text/event-stream")
                        .stateless(),
                fails("json-lines", "http.content-type", "The body is JSON lines"),
                fails("origin-compared-with-host", "http.rebinding", "Compare the Origin with a list"),
                warns("preflight-lacks-headers", "http.preflight", "and not MCP-Protocol-Version, Mcp-Session-Id"),
                warns("preflight-lacks-headers", "http.preflight", "Mcp-Method, Mcp-Name")
                        .stateless(),
                warns("session-id-unexposed", "http.preflight", "Access-Control-Expose-Headers"),
                fails("replay-all-streams", "http.replay-same-stream", "which had its own stream"),
                fails("endpoint-unnamed", "sse.endpoint-event", "not named endpoint")
                        .over(TransportKind.SSE),
                fails("reply-in-post-body", "sse.two-endpoints", "in the response to the POST")
                        .also("fail http.origin")
                        .over(TransportKind.SSE));
    }

    private static List<Proof> clients() {
        return List.of(
                fails("proxy-crosses-clients", "concurrency.clients", "the answer to another client's request")
                        .also("warn concurrency.duplicate-id")
                        .whole(),
                fails("proxy-crosses-clients", "concurrency.clients", "the answer to another client's request")
                        .stateless(),
                fails("proxy-caches", "concurrency.cached-reply", "something caches whole replies")
                        .also("fail session.ended-404")
                        .whole(),
                fails("proxy-replays", "concurrency.stale-reply", "went to the client that connected next")
                        .with(options ->
                                withSlowTool(options.only("concurrency.stale-reply", "response.unsolicited", "id.echo")
                                        .skip(Stream.of(BEYOND_THE_BASICS)
                                                .filter(id -> !id.equals("concurrency.stale-reply"))
                                                .toArray(String[]::new)))),
                fails("routed-by-id-text", "concurrency.twin-ids", "got the answer to another request"),
                warns("routed-by-id-text", "concurrency.duplicate-id", "claude.ai")
                        .with(options -> withSlowTool(options.only("concurrency.duplicate-id"))));
    }

    /** Some faults of messages, to show that each kind of check does its work over HTTP too. */
    private static List<Proof> messages() {
        return Stream.of(
                        fails("digits-coerced", "id.string-of-digits", "came back as the number 42"),
                        fails("id-counter", "id.integer", "numbers its replies itself"),
                        fails("zero-id-ignored", "id.zero", "gave no reply to a request whose id is the number 0"),
                        fails("unknown-notification-answered", "notification.unknown", "replied to the notification"),
                        fails("parse-error-invented-id", "error.not-json", "server-error"),
                        fails("reply-twice", "response.duplicate", "more than one reply"),
                        fails("jsonrpc-1.0", "message.jsonrpc-version", "must be exactly"))
                .flatMap(proof -> Stream.of(proof, proof.over(TransportKind.SSE)))
                .toList();
    }

    private static List<Proof> sessions() {
        return List.of(
                fails("session-id-spaces", "session.id-ascii", "outside 0x21 to 0x7E"),
                warns("session-id-counter", "session.id-unique", "can guess another's"),
                advises("missing-session-500", "session.missing-400", "status 500"),
                fails("stale-session-400", "session.ended-404", "had ended got status 400"),
                fails("stale-session-bare-envelope", "response.result-xor-error", "neither result nor error"),
                fails("delete-ignored", "session.ended-404", "the session was still served"));
    }

    private static List<Proof> headers() {
        return Stream.of(
                        fails("version-header-unchecked", "header.version", "differs from its _meta got status 200"),
                        fails(
                                "version-header-optional",
                                "header.version",
                                "without MCP-Protocol-Version got status 200"),
                        fails("name-header-not-compared", "header.name", "whose Mcp-Name is another"),
                        fails("param-header-not-compared", "header.param", "differs from the argument"),
                        fails("missing-capability-bare", "http.error-status", "Error -32021 came with status 200")
                                .also("fail error.data"),
                        fails("method-header-unchecked", "header.method", "without Mcp-Method got status 200"),
                        fails("method-header-any-case", "header.method", "differs in letter case"),
                        fails("name-header-unchecked", "header.name", "without Mcp-Name got status 200"),
                        advises("name-header-latin1", "header.invalid-characters", "Mcp-Name has a byte beyond ASCII"),
                        fails(
                                "param-header-latin1",
                                "header.invalid-characters",
                                "Mcp-Param-region has a byte beyond ASCII"),
                        fails("name-header-not-decoded", "header.base64-decoded", "once it is decoded"),
                        fails("header-names-exact", "header.name-case", "another letter case"),
                        fails("param-header-unchecked", "header.param", "without Mcp-Param-region"),
                        fails("param-header-demanded", "header.param-not-expected", "is absent"),
                        advises("param-header-as-text", "header.param-numeric", "the same number"),
                        fails("unknown-method-200", "http.error-status", "Error -32601 came with status 200"),
                        fails("unknown-method-code", "error.unknown-method", "got code -32603"),
                        fails("unsupported-version-200", "http.error-status", "Error -32022 came with status 200"),
                        fails("missing-meta-200", "http.missing-meta-400", "got status 200"),
                        advises("legacy-get-400", "http.legacy-verbs-405", "A GET got status 400"),
                        advises("legacy-session-echoed", "http.legacy-headers-ignored", "Neither issue nor echo"),
                        advises(
                                "legacy-resume-refused",
                                "http.legacy-headers-ignored",
                                "refused for its Last-Event-ID"))
                .map(Proof::stateless)
                .toList();
    }
}
