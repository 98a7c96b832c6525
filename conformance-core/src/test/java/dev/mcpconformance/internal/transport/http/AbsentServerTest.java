package dev.mcpconformance.internal.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.Exchange;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.fixtures.reference.http.TokenGate;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.proof.Reference;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A server that is not there, or does not let the kit in, is one error that names the cause. */
@Execution(ExecutionMode.CONCURRENT)
class AbsentServerTest {
    static final ConformanceOptions FEW =
            Reference.OPTIONS.only("id.integer", "id.string", "tools.list").revisions("2025-11-25");

    static String onlyError(RunResults run) {
        assertThat(Reference.problems(run))
                .singleElement()
                .extracting(CheckResult::verdict)
                .isEqualTo(Verdict.ERROR);
        return Reference.problems(run).get(0).message();
    }

    private static RunResults run(Consumer<HttpServer> decorator, Function<HttpServer, ServerUnderTest> server) {
        try (HttpServer http = Reference.listen(decorator)) {
            return Conformance.run(server.apply(http), FEW);
        }
    }

    private static RunResults run(Consumer<HttpServer> decorator) {
        return run(decorator, http -> ServerUnderTest.url(http.url()));
    }

    @Test
    void refusedConnection() throws IOException {
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String address = "127.0.0.1:" + notListening.getLocalPort();

            assertThat(onlyError(Conformance.run(ServerUnderTest.url("http://" + address + "/mcp"), FEW)))
                    .contains(address + " was refused", "{port}");
        }
    }

    @Test
    void unknownHost() {
        assertThat(Absence.of(new UnknownHostException("x"), "typo.invalid:443"))
                .hasMessageContaining("typo.invalid:443 is unknown");
    }

    @Test
    void noCredentials() {
        assertThat(onlyError(run(TokenGate::oauth)))
                .contains("401", "--header 'Authorization: Bearer", "resource_metadata");
    }

    @Test
    void wrongCredentialsAreNotRepeated() {
        RunResults run = run(
                http -> http.exchanges()
                        .divert(
                                any -> true,
                                exchange -> exchange.send(Response.of(
                                        403,
                                        "text/plain",
                                        "No: " + exchange.headers().get("Authorization") + " " + exchange.target()))),
                http -> ServerUnderTest.url(http.url() + "?k=in-the-query")
                        .withHeader("Authorization", "Bearer in-the-header"));

        assertThat(onlyError(run)).contains("403 to the credentials that were given", "No: ***");
        assertThat(run.toString()).doesNotContain("in-the-header", "in-the-query");
    }

    @Test
    void passwordInTheUrlIsSentAndMasked() {
        String basic = "Basic " + Base64.getEncoder().encodeToString("me:hunter two".getBytes(UTF_8));
        RunResults run = run(
                http -> http.answer(
                        exchange -> !exchange.headers().get("Authorization").equals(basic), Response.empty(401)),
                http -> ServerUnderTest.url(http.url().toString().replace("//", "//me:hunter%20two@")));

        assertThat(Reference.problems(run)).isEmpty();
        assertThat(run.toString()).contains("Logging in was not tested").doesNotContain("hunter");
    }

    @Test
    void tokenThatExpiresInMidRun() {
        AtomicInteger requests = new AtomicInteger();

        assertThat(onlyError(run(
                        http -> http.answer(any -> requests.incrementAndGet() > 6, Response.refusal(401, "Expired")))))
                .contains("401 after it had served");
    }

    @Test
    void webPage() {
        assertThat(onlyError(run(http -> http.answer(any -> true, Response.of(200, "text/html", "<h1>Welcome</h1>")))))
                .contains("serves a web page", "<h1>Welcome</h1>");
    }

    @Test
    void someOtherApi() {
        assertThat(onlyError(
                        run(http -> http.answer(any -> true, Response.of(200, Response.JSON, "{\"status\":\"up\"}")))))
                .contains("no JSON-RPC message", "\"up\"");
    }

    @Test
    void wrongPath() {
        assertThat(onlyError(run(http -> {}, http -> ServerUnderTest.url(http.url("/elsewhere")))))
                .contains("404", "the path is probably wrong");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            421 | ''
            421 | Invalid Host header
            403 | {"jsonrpc":"2.0","error":{"code":-32000,"message":"Invalid Host: 127.0.0.1"},"id":null}
            403 | Blocked request. This host ("127.0.0.1") is not allowed.
            400 | Invalid HTTP_HOST header
            400 | Bad Request - Invalid Hostname
            """)
    void refusedHost(int status, String body) {
        Response refusal = Response.of(status, body.startsWith("{") ? Response.JSON : "text/plain", body);

        assertThat(onlyError(run(http -> http.answer(any -> true, refusal))))
                .contains("answered " + status, "does not accept the request's Host header")
                .doesNotContain("timeout", "Authorization");
    }

    @Test
    void hostThatTheUserGivesIsSent() {
        RunResults run = run(
                http -> http.answer(
                        exchange -> !exchange.headers().get("Host").equals("localhost"), Response.empty(421)),
                http -> ServerUnderTest.url(http.url()).withHeader("Host", "localhost"));

        assertThat(Reference.problems(run)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 406, 410, 413, 415, 426, 429, 501, 503})
    void otherRefusalIsNamedByItsStatus(int status) {
        Response refusal =
                Response.of(status, "text/plain", "Only localhost is served").withHeader("Retry-After", "3600");

        assertThat(onlyError(run(http -> http.answer(any -> true, refusal))))
                .contains("answered " + status)
                .doesNotContain("timeout", "Host header");
    }

    @Test
    void anotherOriginIsNeverContacted() {
        List<Exchange> seen = new CopyOnWriteArrayList<>();
        try (HttpServer other = Reference.listen(http -> http.exchanges().before(any -> true, seen::add))) {
            RunResults redirected = run(http -> http.answer(
                    any -> true,
                    Response.empty(307).withHeader("Location", other.url().toString())));
            RunResults pointed = run(
                    http -> http.events(
                            Exchange::isGet,
                            event -> event.replace("/messages", other.url().toString())),
                    http -> ServerUnderTest.url(http.sseUrl()));
            assertThat(onlyError(redirected))
                    .contains(
                            "a redirect that the kit does not follow",
                            other.url().toString());
            assertThat(onlyError(pointed)).contains("no address on the server's own origin");

            try (HttpServer guarded = Reference.listen(http -> {
                http.responses(
                        any -> true,
                        401,
                        refusal -> refusal.withHeader(
                                TokenGate.CHALLENGE, "Bearer resource_metadata=\"" + other.url() + "\""));
                TokenGate.plain(http);
            })) {
                RunResults run = Conformance.run(
                        ServerUnderTest.url(guarded.url()).withHeader("Authorization", "Bearer " + TokenGate.TOKEN),
                        Reference.OPTIONS.only("auth.*"));
                assertThat(Reference.result(run, "auth.resource-metadata").message())
                        .contains("on another origin");
            }
            assertThat(seen).isEmpty();
        }
    }

    @Test
    void rateLimitBeyondTheDeadline() {
        RunResults run = run(http -> http.answer(
                exchange -> exchange.call().id().isString(),
                Response.refusal(429, "Slow down").withHeader("Retry-After", "3600")));

        assertThat(onlyError(run)).contains("lifecycle.incomplete", "Retry-After: 3600");
        assertThat(Reference.result(run, "id.string").verdict()).isEqualTo(Verdict.SKIP);
    }

    @Test
    void sessionThatTheServerEndsIsOpenedAgain() {
        AtomicReference<String> ended = new AtomicReference<>();
        Consumer<HttpServer> endsOne = http -> http.answer(
                exchange -> {
                    String session = exchange.headers().get("Mcp-Session-Id");
                    if (exchange.call().id().text().equals("a")) {
                        ended.compareAndSet(null, session);
                    }
                    return session.equals(ended.get());
                },
                Response.refusal(404, "Session not found"));
        try (HttpServer http = Reference.listen(endsOne)) {
            RunResults run = Conformance.run(
                    ServerUnderTest.url(http.url()),
                    Reference.OPTIONS.revisions("2025-11-25").skip("concurrency.*"));

            assertThat(Reference.problems(run))
                    .singleElement()
                    .matches(result ->
                            result.verdict() == Verdict.WARN && result.message().contains("the session is gone"));
            assertThat(Reference.result(run, "id.integer").verdict()).isEqualTo(Verdict.PASS);
        }
    }

    @Test
    void serverThatOpensOnlyOneSessionIsNotBlamedForAnId() {
        AtomicInteger openings = new AtomicInteger();
        try (HttpServer http = Reference.listen(server -> server.answer(
                exchange -> exchange.call().requests("initialize") && openings.incrementAndGet() > 1,
                Response.refusal(400, "Server already initialized")))) {
            RunResults run = Conformance.run(
                    ServerUnderTest.url(http.url()),
                    Reference.OPTIONS
                            .only("id.opening-*", "id.echo")
                            .skip("concurrency.*", "session.*", "http.*")
                            .revisions("2025-11-25"));

            assertThat(onlyError(run)).contains("one transport for all clients", "Server already initialized");
        }
    }

    @Test
    void commandThatExitsBeforeItListens() {
        ServerUnderTest server =
                ServerUnderTest.url("http://127.0.0.1:{port}/mcp").startedBy(reference("--fault", "nonesuch"));

        assertThat(onlyError(Conformance.run(server, FEW)))
                .contains("exited with status 2 before it listened", "Unknown fault: nonesuch");
    }

    @Test
    void serverThatCrashesFailsAndIsStartedAgain() {
        ServerUnderTest server = ServerUnderTest.url("http://127.0.0.1:{port}/mcp")
                .startedBy(reference("--fault", "unknown-notification-crash"));

        RunResults run = Conformance.run(
                server,
                ConformanceOptions.defaults()
                        .only("notification.unknown", "id.integer")
                        .revisions("2025-11-25"));

        assertThat(Reference.result(run, "notification.unknown").message())
                .contains("FAIL", "exited with status 3", "no handler for a notification");
        assertThat(Reference.result(run, "id.integer").verdict()).isEqualTo(Verdict.PASS);
    }

    /** Only a failure excuses what a crash left untested. */
    @ParameterizedTest
    @CsvSource({
        "unknown-notification-crash, notification.unknown, FAIL response.missing, the notification notifications/conformance/no-such-thing",
        "bad-params-crash, error.params-not-object, WARN response.missing;ERROR lifecycle.incomplete, a request whose params are a string"
    })
    void runningServerThatCrashesIsOneFinding(String fault, String check, String problems, String last) {
        RunResults run = Reference.run(
                TransportKind.HTTP,
                Reference.OPTIONS.only(check, "discover.*", "response.missing").skip("id.*", "concurrency.*"),
                "--fault",
                fault);

        assertThat(Reference.problems(run))
                .as("%s", run)
                .map(result -> result.verdict().name() + " " + result.check())
                .containsExactly(problems.split(";"));
        assertThat(run.toString())
                .contains(
                        "stopped taking connections",
                        "what was left went untested",
                        "The last input that stood out was " + last);
    }

    private static String[] reference(String... arguments) {
        return CommandTarget.ofMainClass(
                        ReferenceServer.class.getName(),
                        Stream.concat(Stream.of(arguments), Stream.of("--http", "{port}"))
                                .toList())
                .command()
                .toArray(String[]::new);
    }
}
