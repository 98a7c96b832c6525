package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.checks.HttpChecks.post;
import static dev.mcpconformance.internal.checks.HttpChecks.usual;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.http.ToolHeaders;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The headers that repeat parts of the body in 2026-07-28. */
final class HeaderChecks {
    private static final String OTHER = "mcpc-other";
    private static final String MISSING = "no_such_name";
    private static final String NOT_ASCII = "no_such_caf\u00e9";

    /** A call that succeeds, and one of its arguments that a header repeats. */
    private record Mirrored(Question call, ToolHeaders.Mirror mirror) {
        JsonNode value() {
            return mirror.in(call.params().path("arguments"));
        }

        boolean isGiven() {
            return value().isValueNode() && !value().isNull();
        }
    }

    static final List<Check> ALL = List.of(
            header("header.version", "MCP-Protocol-Version must be there, and match the body")
                    .detail("A server that also serves clients older than 2025-06-18 may take a request without it.")
                    .verifies("header.version-mismatch", "header.version-missing")
                    .run(HeaderChecks::version),
            header("header.method", "Mcp-Method must be there, and match the body")
                    .verifies("header.method-missing", "header.method-mismatch")
                    .run(server -> {
                        String method =
                                server.survey().on(CodePath.RESULT).question().method();
                        refused(
                                server,
                                usual(server),
                                "without Mcp-Method",
                                headers -> headers.without(Headers.METHOD),
                                "header.method-missing");
                        refused(
                                server,
                                usual(server),
                                "whose Mcp-Method names another method",
                                headers -> headers.with(
                                        Headers.METHOD, method.equals("tools/list") ? "server/discover" : "tools/list"),
                                "header.method-mismatch");
                        refused(
                                server,
                                usual(server),
                                "whose Mcp-Method differs in letter case",
                                headers -> headers.with(Headers.METHOD, method.toUpperCase(Locale.ROOT)),
                                "header.method-mismatch");
                    }),
            header("header.name", "Mcp-Name must be there, and match the body")
                    .verifies("header.name-missing", "header.name-mismatch")
                    .run(server -> {
                        Question named = server.survey().tools().succeeded().stream()
                                .filter(Sample::isCheap)
                                .map(Sample::question)
                                .findFirst()
                                .orElseGet(() -> naming(server, MISSING));
                        refused(
                                server,
                                post(server, named),
                                "without Mcp-Name",
                                headers -> headers.without(Headers.NAME),
                                "header.name-missing");
                        refused(
                                server,
                                post(server, named),
                                "whose Mcp-Name is another",
                                headers -> headers.with(Headers.NAME, OTHER),
                                "header.name-mismatch");
                        refused(
                                server,
                                post(server, named),
                                "whose Mcp-Name is another, in Base64",
                                headers -> headers.with(Headers.NAME, ToolHeaders.inBase64(OTHER)),
                                "header.name-mismatch");
                    }),
            header("header.invalid-characters", "A header with a byte beyond ASCII is refused")
                    .verifies("header.invalid-characters")
                    .detail(
                            "Fails if a tool is called in spite of its Mcp-Param-*. For Mcp-Name it only warns, since no such name exists and the request is refused either way.")
                    .run(HeaderChecks::beyondAscii),
            header("header.base64-decoded", "Mcp-Name is decoded from Base64 before it is compared")
                    .verifies("header.base64-decoded")
                    .run(
                            server -> accepted(
                                    server,
                                    server.http().attempt(post(server, naming(server, NOT_ASCII))),
                                    Verdict.FAIL,
                                    "Mcp-Name matches the body once it is decoded. Decode a value of the form =?base64?…?= before comparing it.")),
            header("header.name-case", "Header names are found in any letter case")
                    .verifies("header.name-case")
                    .run(server -> Stream.<UnaryOperator<String>>of(
                                    name -> name.toLowerCase(Locale.ROOT), name -> name.toUpperCase(Locale.ROOT))
                            .forEach(spelling -> {
                                HttpExchange http = server.http()
                                        .attempt(
                                                usual(server),
                                                headers -> headers.respelled(
                                                        name -> name.regionMatches(true, 0, "mcp-", 0, 4)
                                                                ? spelling.apply(name)
                                                                : name));
                                if (!HttpChecks.isServed(server, http)) {
                                    server.fail(
                                            "The request was refused when its header names were in another letter case, as HTTP/2 and proxies send them. Look headers up without regard to case.",
                                            http);
                                }
                            })),
            header("header.param", "Mcp-Param-* must be there, and match its argument")
                    .verifies("header.param-missing", "header.param-mismatch")
                    .run(server -> {
                        Mirrored argument = mirrored(server, Mirrored::isGiven, "an argument with x-mcp-header");
                        String name = argument.mirror().header();
                        refused(
                                server,
                                post(server, argument.call()),
                                "without " + name,
                                headers -> headers.without(name),
                                "header.param-missing");
                        refused(
                                server,
                                post(server, argument.call()),
                                "whose " + name + " differs from the argument",
                                headers -> headers.with(name, OTHER),
                                "header.param-mismatch");
                    }),
            header("header.param-not-expected", "No Mcp-Param-* is demanded for an argument that is absent")
                    .verifies("header.param-not-expected")
                    .run(HeaderChecks::absentArgument),
            header("header.param-numeric", "An integer's Mcp-Param-* is compared as a number")
                    .verifies("header.param-numeric")
                    .run(server -> {
                        Mirrored argument = mirrored(
                                server,
                                each -> each.value().isIntegralNumber(),
                                "an integer argument with x-mcp-header");
                        HttpExchange http = server.http()
                                .attempt(
                                        post(server, argument.call()),
                                        headers -> headers.with(
                                                argument.mirror().header(),
                                                argument.value().asText() + ".0"));
                        accepted(
                                server,
                                http,
                                Verdict.WARN,
                                "The header and the argument are the same number. Compare integers by value, not as text.");
                    }));

    private HeaderChecks() {}

    static Check.Builder header(String id, String title) {
        return check(id, title).over(TransportKind.HTTP).in(Era.STATELESS);
    }

    private static void version(Probe server) {
        HttpExchange unlike =
                server.http().attempt(usual(server), headers -> headers.with(Headers.PROTOCOL_VERSION, "2098-01-01"));
        // The header names a version that the server lacks, so that error is right as well.
        if (!isMismatch(unlike) && !(unlike.status() == 400 && unlike.hasErrorCode(ErrorCode.UNSUPPORTED_VERSION))) {
            server.report(notRefused(unlike, "whose MCP-Protocol-Version differs from its _meta")
                    .breaking("header.version-mismatch"));
        }
        HttpExchange missing =
                server.http().attempt(usual(server), headers -> headers.without(Headers.PROTOCOL_VERSION));
        if (!isMismatch(missing)
                && StatelessHttpChecks.oldestHandshake(server)
                        .filter(oldest -> missing.status() == 400 || oldest.isBefore(Revision.V2025_06_18))
                        .isEmpty()) {
            server.report(notRefused(missing, "without MCP-Protocol-Version").breaking("header.version-missing"));
        }
    }

    /** Any 400 passes, since an HTTP server may refuse such a byte before MCP code sees it. */
    private static void beyondAscii(Probe server) {
        Question named = naming(server, NOT_ASCII);
        String raw =
                named.params().path(named.params().has("uri") ? "uri" : "name").asText();
        HttpExchange http = server.http().attempt(post(server, named), headers -> headers.with(Headers.NAME, raw));
        if (http.status() != 400) {
            server.report(
                    notRefused(http, "whose Mcp-Name has a byte beyond ASCII").asAdvice());
        }
        mirrors(
                        server,
                        server.survey().tools().succeeded().stream()
                                .filter(Sample::repeatsMarker)
                                .map(Sample::question))
                .filter(argument -> argument.mirror().path().size() == 1
                        && argument.value().asText().contains(argument.call().marker()))
                .findFirst()
                .ifPresent(argument -> {
                    ObjectNode params = argument.call().params().deepCopy();
                    params.withObjectProperty("arguments")
                            .put(argument.mirror().path().get(0), NOT_ASCII);
                    HttpExchange call = server.http()
                            .attempt(
                                    post(server, Question.of("tools/call", params)),
                                    headers -> headers.with(argument.mirror().header(), NOT_ASCII));
                    if (call.status() != 400) {
                        server.report(
                                notRefused(call, "whose " + argument.mirror().header() + " has a byte beyond ASCII"));
                    }
                });
    }

    /** A request that needs Mcp-Name, for something that does not exist. */
    private static Question naming(Probe server, String name) {
        if (server.survey().declares("tools")) {
            return Question.toolCall(name, Json.object(), "");
        }
        if (server.survey().declares("prompts")) {
            return Question.of("prompts/get", Json.object().put("name", name));
        }
        server.requireCapability("resources");
        return Question.of("resources/read", Json.object().put("uri", "conformance:" + name));
    }

    private static Stream<Mirrored> mirrors(Probe server, Stream<Question> calls) {
        ToolHeaders headers = server.http().requests().toolHeaders();
        return calls.flatMap(call ->
                headers.of(call.params().path("name").asText()).stream().map(mirror -> new Mirrored(call, mirror)));
    }

    private static Mirrored mirrored(Probe server, Predicate<Mirrored> fits, String what) {
        return mirrors(server, server.survey().tools().succeeded().stream().map(Sample::question))
                .filter(fits)
                .findFirst()
                .orElseThrow(() -> server.survey().tools().lacking("No tool that was called has " + what + "."));
    }

    /** Leaves each such argument out in turn. The tool may well refuse that, but not for a header. */
    private static void absentArgument(Probe server) {
        Optional<HttpExchange> refused =
                server.survey().tools().refusedForHeaders().flatMap(Exchange::http);
        if (refused.isPresent()) {
            accepted(
                    server,
                    refused.get(),
                    Verdict.FAIL,
                    "It has a header for each argument that it gives. Demand none for an argument that is absent.");
            return;
        }
        Question call =
                mirrored(server, any -> true, "an argument with x-mcp-header").call();
        mirrors(server, Stream.of(call)).limit(4).toList().forEach(argument -> {
            ObjectNode params = call.params().deepCopy();
            if (params.path("arguments") instanceof ObjectNode arguments) {
                arguments.remove(argument.mirror().path().get(0));
            }
            accepted(
                    server,
                    server.http().attempt(post(server, Question.of(call.method(), params))),
                    Verdict.FAIL,
                    "The argument of " + argument.mirror().header()
                            + " is absent, and so the header must be. Demand it only when the body has a value.");
        });
    }

    private static void refused(
            Probe server, HttpRequest request, String what, UnaryOperator<Headers> change, String requirement) {
        HttpExchange http = server.http().attempt(request, change);
        // A gateway may refuse with a status alone, and a name that does not exist is a second reason to refuse.
        boolean refusedOtherwise = http.status() == 400
                && (http.replies().isEmpty()
                        ? !server.http().requests().origin().isLoopback()
                        : request.body().orElseThrow().ascii().contains(MISSING));
        if (!isMismatch(http) && !refusedOtherwise) {
            server.report(notRefused(http, what).breaking(requirement));
        }
    }

    private static void accepted(Probe server, HttpExchange http, Verdict otherwise, String advice) {
        if (http.hasErrorCode(ErrorCode.HEADER_MISMATCH)) {
            server.report(Finding.of(otherwise, "The request was refused with -32020. " + advice, Exhibits.of(http)));
        }
    }

    private static boolean isMismatch(HttpExchange http) {
        return http.status() == 400 && http.hasErrorCode(ErrorCode.HEADER_MISMATCH);
    }

    private static Finding notRefused(HttpExchange http, String what) {
        String code = http.replies().stream()
                .filter(Message::isError)
                .findFirst()
                .map(reply -> " and error " + reply.error().path("code").asText())
                .orElse("");
        return Finding.fail(
                "A request " + what + " got status " + http.status() + code
                        + ". Gateways route by the headers and servers act on the body, so refuse it with 400 and error -32020.",
                Exhibits.of(http));
    }
}
