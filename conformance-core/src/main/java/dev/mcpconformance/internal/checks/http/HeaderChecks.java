package dev.mcpconformance.internal.checks.http;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.checks.http.OwnRequests.attempt;
import static dev.mcpconformance.internal.checks.http.OwnRequests.expect;
import static dev.mcpconformance.internal.checks.http.OwnRequests.isServed;
import static dev.mcpconformance.internal.checks.http.OwnRequests.usual;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.http.ToolHeaders;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The headers that repeat parts of the body in 2026-07-28. */
public final class HeaderChecks {
    private static final String OTHER = "mcpc-other";
    private static final String BEYOND_ASCII = "a request with a byte beyond ASCII in a header";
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

    public static final List<Check> ALL = List.of(
            header("header.version", "MCP-Protocol-Version must be there, and match the body")
                    .detail("A server that also serves clients older than 2025-06-18 may take a request without it.")
                    .verifies("header.version-mismatch", "header.version-missing")
                    .run(HeaderChecks::version),
            header("header.method", "Mcp-Method must be there, and match the body")
                    .verifies("header.method-missing", "header.method-mismatch")
                    .run(server -> {
                        String method = server.survey().usual().question().method();
                        refused(
                                server,
                                server.survey().usual().question(),
                                "without Mcp-Method",
                                headers -> headers.without(Headers.METHOD),
                                "header.method-missing");
                        refused(
                                server,
                                server.survey().usual().question(),
                                "whose Mcp-Method names another method",
                                headers -> headers.with(
                                        Headers.METHOD, method.equals("tools/list") ? "server/discover" : "tools/list"),
                                "header.method-mismatch");
                        refused(
                                server,
                                server.survey().usual().question(),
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
                                named,
                                "without Mcp-Name",
                                headers -> headers.without(Headers.NAME),
                                "header.name-missing");
                        refused(
                                server,
                                named,
                                "whose Mcp-Name is another",
                                headers -> headers.with(Headers.NAME, OTHER),
                                "header.name-mismatch");
                        refused(
                                server,
                                named,
                                "whose Mcp-Name is another, in Base64",
                                headers -> headers.with(Headers.NAME, ToolHeaders.inBase64(OTHER)),
                                "header.name-mismatch");
                    }),
            header("header.invalid-characters", "A header with a byte beyond ASCII is refused")
                    .verifies("header.invalid-characters")
                    .detail(
                            "Fails if a tool is called in spite of its Mcp-Param-*. For Mcp-Name it is only advice, since no such name exists and the request is refused either way.")
                    .run(HeaderChecks::beyondAscii),
            header("header.base64-decoded", "Mcp-Name is decoded from Base64 before it is compared")
                    .verifies("header.base64-decoded")
                    .run(
                            server -> accepted(
                                    server,
                                    Input.of(naming(server, NOT_ASCII)).withHeaders(UnaryOperator.identity()),
                                    Verdict.FAIL,
                                    "Mcp-Name matches the body once it is decoded. Decode a value of the form =?base64?…?= before comparing it.")),
            header("header.name-case", "Header names are found in any letter case")
                    .verifies("header.name-case")
                    .run(server -> Stream.<UnaryOperator<String>>of(
                                    name -> name.toLowerCase(Locale.ROOT), name -> name.toUpperCase(Locale.ROOT))
                            .forEach(spelling -> expect(
                                    server,
                                    usual(
                                                    server,
                                                    headers -> headers.respelled(
                                                            name -> name.regionMatches(true, 0, "mcp-", 0, 4)
                                                                    ? spelling.apply(name)
                                                                    : name))
                                            .having(Trait.of(
                                                    "a request whose header names are in another letter case")),
                                    http -> isServed(server, http)
                                            ? Optional.empty()
                                            : Optional.of(HttpFaults.failure(
                                                            "The request was refused when its header names were in another letter case, as HTTP/2 and proxies send them. Look headers up without regard to case.",
                                                            http)
                                                    .asInferred())))),
            header("header.param", "Mcp-Param-* must be there, and match its argument")
                    .verifies("header.param-missing", "header.param-mismatch")
                    .run(server -> {
                        Mirrored argument = mirrored(server, Mirrored::isGiven, "an argument with x-mcp-header");
                        String name = argument.mirror().header();
                        refused(
                                server,
                                argument.call(),
                                "without " + name,
                                headers -> headers.without(name),
                                "header.param-missing");
                        refused(
                                server,
                                argument.call(),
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
                        accepted(
                                server,
                                Input.of(argument.call())
                                        .withHeaders(headers -> headers.with(
                                                argument.mirror().header(),
                                                argument.value().asText() + ".0")),
                                Verdict.WARN,
                                "The header and the argument are the same number. Compare integers by value, not as text.");
                    }));

    private HeaderChecks() {}

    static Check.Builder header(String id, String title) {
        return check(id, title).over(TransportKind.HTTP).in(Era.STATELESS);
    }

    private static void version(Probe server) {
        String unlike = "whose MCP-Protocol-Version differs from its _meta";
        // The header names a version that the server lacks, so that error is right as well.
        expect(
                server,
                usual(server, headers -> headers.with(Headers.PROTOCOL_VERSION, "2098-01-01"))
                        .invalid("a request " + unlike),
                http -> isMismatch(http) || (http.status() == 400 && http.hasErrorCode(ErrorCode.UNSUPPORTED_VERSION))
                        ? Optional.empty()
                        : Optional.of(notRefused(http, unlike).breaking("header.version-mismatch")));
        Optional<Revision> oldest = StatelessHttpChecks.oldestHandshake(server);
        expect(
                server,
                usual(server, headers -> headers.without(Headers.PROTOCOL_VERSION))
                        .invalid("a request without MCP-Protocol-Version"),
                http -> isMismatch(http)
                                || oldest.filter(older -> http.status() == 400 || older.isBefore(Revision.V2025_06_18))
                                        .isPresent()
                        ? Optional.empty()
                        : Optional.of(
                                notRefused(http, "without MCP-Protocol-Version").breaking("header.version-missing")));
    }

    /** Any 400 passes, since an HTTP server may refuse such a byte before MCP code sees it. */
    private static void beyondAscii(Probe server) {
        Question named = naming(server, NOT_ASCII);
        String raw =
                named.params().path(named.params().has("uri") ? "uri" : "name").asText();
        HttpExchange http = attempt(
                server,
                Input.of(named)
                        .withHeaders(headers -> headers.with(Headers.NAME, raw))
                        .invalid(BEYOND_ASCII));
        if (http.status() != 400) {
            server.report(
                    notRefused(http, "whose Mcp-Name has a byte beyond ASCII").asAdvice());
        }
        mirrors(
                        server,
                        server.survey().tools().succeeded().stream()
                                .filter(Sample::repeatsMarker)
                                .map(Sample::question)
                                .filter(server.survey().tools()::mayVary))
                .filter(argument -> argument.mirror().path().size() == 1
                        && argument.value().asText().contains(argument.call().marker()))
                .findFirst()
                .ifPresent(argument -> {
                    ObjectNode params = argument.call().params().deepCopy();
                    params.withObjectProperty("arguments")
                            .put(argument.mirror().path().get(0), NOT_ASCII);
                    HttpExchange call = attempt(
                            server,
                            Input.of(Question.of("tools/call", params))
                                    .withHeaders(headers ->
                                            headers.with(argument.mirror().header(), NOT_ASCII))
                                    .invalid(BEYOND_ASCII));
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
        server.survey().require("resources");
        return Question.of("resources/read", Json.object().put("uri", "conformance:" + name));
    }

    private static Stream<Mirrored> mirrors(Probe server, Stream<Question> calls) {
        ToolHeaders headers = server.session().http().toolHeaders();
        return calls.flatMap(call -> headers.of(call.name()).stream().map(mirror -> new Mirrored(call, mirror)));
    }

    private static Mirrored mirrored(Probe server, Predicate<Mirrored> fits, String what) {
        return mirrors(server, server.survey().tools().succeeded().stream().map(Sample::question))
                .filter(fits)
                .findFirst()
                .orElseThrow(() -> server.survey().tools().lacking("No tool that was called has " + what + "."));
    }

    /** Leaves each such argument out in turn. The tool may well refuse that, but not for a header. */
    private static void absentArgument(Probe server) {
        Optional<Exchange> refused = server.survey().tools().refusedForHeaders();
        if (refused.isPresent()) {
            accepted(
                    server,
                    Input.of(Question.of(
                                    refused.get().method(),
                                    refused.get()
                                            .params()
                                            .<ObjectNode>deepCopy()
                                            .without("_meta")))
                            .withHeaders(UnaryOperator.identity()),
                    Verdict.FAIL,
                    "It has a header for each argument that it gives. Demand none for an argument that is absent.");
            return;
        }
        Question call = mirrored(
                        server,
                        argument -> server.survey().tools().mayVary(argument.call()),
                        "an argument with x-mcp-header, and may be explored")
                .call();
        mirrors(server, Stream.of(call)).limit(4).toList().forEach(argument -> {
            ObjectNode params = call.params().deepCopy();
            if (params.path("arguments") instanceof ObjectNode arguments) {
                arguments.remove(argument.mirror().path().get(0));
            }
            accepted(
                    server,
                    Input.of(Question.of(call.method(), params))
                            .withHeaders(UnaryOperator.identity())
                            .as(Intent.INVALID),
                    Verdict.FAIL,
                    "The argument of " + argument.mirror().header()
                            + " is absent, and so the header must be. Demand it only when the body has a value.");
        });
    }

    private static void refused(
            Probe server, Question question, String what, UnaryOperator<Headers> change, String requirement) {
        boolean isLoopback = server.session().http().origin().isLoopback();
        expect(server, Input.of(question).withHeaders(change).invalid("a request " + what), http -> {
            // A gateway may refuse with a status alone, and a name that does not exist is a second reason to refuse.
            boolean refusedOtherwise = http.status() == 400
                    && (http.replies().isEmpty()
                            ? !isLoopback
                            : Json.write(question.params()).contains(MISSING));
            return isMismatch(http) || refusedOtherwise
                    ? Optional.empty()
                    : Optional.of(notRefused(http, what).breaking(requirement));
        });
    }

    private static void accepted(Probe server, Input input, Verdict otherwise, String advice) {
        expect(
                server,
                input,
                http -> Optional.of(http)
                        .filter(any -> http.hasErrorCode(ErrorCode.HEADER_MISMATCH))
                        .map(any -> Finding.of(
                                        otherwise, "The request was refused with -32020. " + advice, Exhibits.of(http))
                                .asAdviceIf(otherwise == Verdict.WARN)));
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
