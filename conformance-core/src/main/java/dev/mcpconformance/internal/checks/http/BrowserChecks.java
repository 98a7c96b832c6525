package dev.mcpconformance.internal.checks.http;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Origin;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a browser sends, for a page that may use the server and for one that attacks it. */
public final class BrowserChecks {
    private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";

    /** Where the MCP Inspector is served. */
    private static final String LOCAL_PAGE = "http://localhost:6274";

    public static final List<Check> ALL = List.of(
            check("http.rebinding", "A local server refuses a foreign Host, though the Origin matches it")
                    .detail("A page whose name has been rebound to loopback sends both. Only loopback URLs are tried.")
                    .verifies("http.origin-403", "http.origin-check", "sse.origin-check")
                    .over(TransportKind.HTTP, TransportKind.SSE)
                    .run(BrowserChecks::rebind),
            check("http.preflight", "Where an origin is allowed, a browser may send and read the headers of MCP")
                    .detail("The origin is the one given with --header, or else " + LOCAL_PAGE + ".")
                    .see("basic/transports#streamable-http")
                    .over(TransportKind.HTTP)
                    .run(BrowserChecks::preflight));

    private BrowserChecks() {}

    private static void rebind(Probe server) {
        Origin own = server.session().http().origin();
        if (!own.isLoopback()) {
            throw Halt.notApplicable("The server's URL is not on loopback.");
        }
        String host = HttpChecks.FOREIGN + ":" + own.port();
        UnaryOperator<Headers> fromThere =
                headers -> headers.with(Headers.ORIGIN, (own.secure() ? "https://" : "http://") + host);
        Trait trait = Trait.of("a request with a foreign Host", "Answer it with 403, and keep serving.");
        Input rebound = OwnRequests.opening(
                        server,
                        server.survey().revision(),
                        headers -> fromThere.apply(headers).with(Headers.HOST, host))
                .having(trait);
        if (OwnRequests.attempt(
                        server, OwnRequests.opening(server, server.survey().revision(), fromThere))
                .isSuccess()) {
            throw Halt.sameFault("The server serves a foreign Origin whatever the Host, which http.origin reports.");
        }
        OwnRequests.expect(
                server,
                rebound,
                http -> Optional.of(http)
                        .filter(HttpExchange::isSuccess)
                        .map(served -> HttpFaults.failure(
                                "A foreign Origin was served because the Host matched it. A web page gets both by pointing its own name at 127.0.0.1. Compare the Origin with a list, not with the Host.",
                                served)));
    }

    private static void preflight(Probe server) {
        Session session = server.session();
        HttpRequest usual = session.http()
                .post(Frame.of(session.request(server.survey().usual().question(), session.nextId())));
        String origin = usual.headers().get(Headers.ORIGIN).orElse(LOCAL_PAGE);
        List<String> needed = Stream.concat(
                        Stream.of(
                                        Headers.CONTENT_TYPE,
                                        Headers.AUTHORIZATION,
                                        Headers.PROTOCOL_VERSION,
                                        Headers.SESSION_ID,
                                        Headers.METHOD)
                                .filter(usual.headers()::has),
                        Stream.of(Headers.NAME).filter(any -> usual.headers().has(Headers.METHOD)))
                .toList();
        HttpExchange asked = server.request(Input.http(Requests::preflight)
                .withHeaders(headers -> headers.with(Headers.ORIGIN, origin)
                        .with("Access-Control-Request-Method", "POST")
                        .with(
                                "Access-Control-Request-Headers",
                                String.join(",", needed).toLowerCase(Locale.ROOT)))
                .having(Trait.of("a browser's preflight", "Answer OPTIONS with a status, and keep serving.")));
        session.waitUntil(
                () -> asked.status() != 0 || asked.isOver(), server.waits().brief());
        HttpExchange opening = OwnRequests.attempt(
                server,
                OwnRequests.opening(
                        server, server.survey().revision(), headers -> headers.with(Headers.ORIGIN, origin)));
        if (!opening.isSuccess() || !(allows(asked, origin) || allows(opening, origin))) {
            throw Halt.notApplicable("The server allows no page at " + Excerpts.cut(origin, 80) + " to use it.");
        }
        List<String> refused = needed.stream()
                .filter(header -> !lists(asked, "Access-Control-Allow-Headers", header))
                .toList();
        if (!asked.isSuccess() || !allows(asked, origin)) {
            warn(
                    server,
                    "The server allows this origin on a POST, and not on the preflight, which has no credentials. Answer OPTIONS with 204 and the CORS headers, before any check of a token.",
                    asked);
        } else if (!refused.isEmpty()) {
            warn(
                    server,
                    "The preflight allows this origin and not " + String.join(", ", refused)
                            + ", so a browser does not send such a request. Add that to Access-Control-Allow-Headers.",
                    asked);
        } else if (!allows(opening, origin)) {
            warn(
                    server,
                    "The preflight allows this origin, and the response to the POST does not, so a browser hides it from the page. Add "
                            + ALLOW_ORIGIN + " to each response.",
                    opening);
        } else if (opening.header(Headers.SESSION_ID).isPresent()
                && !lists(opening, "Access-Control-Expose-Headers", Headers.SESSION_ID)) {
            warn(
                    server,
                    "A browser hides " + Headers.SESSION_ID
                            + " from the page, which then has no session after initialize. Add it to Access-Control-Expose-Headers.",
                    opening);
        }
    }

    private static boolean allows(HttpExchange http, String origin) {
        return lists(http, ALLOW_ORIGIN, origin);
    }

    private static boolean lists(HttpExchange http, String header, String name) {
        return http.header(header).stream()
                .flatMap(Pattern.compile(",")::splitAsStream)
                .map(String::strip)
                .anyMatch(listed -> listed.equals("*") || listed.equalsIgnoreCase(name));
    }

    private static void warn(Probe server, String cause, HttpExchange http) {
        server.report(HttpFaults.warning(cause, http));
    }
}
