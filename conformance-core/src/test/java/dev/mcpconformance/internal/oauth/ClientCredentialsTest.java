package dev.mcpconformance.internal.oauth;

import static dev.mcpconformance.internal.oauth.Protected.FEW;
import static dev.mcpconformance.internal.oauth.Protected.asClient;
import static dev.mcpconformance.internal.oauth.Protected.editing;
import static dev.mcpconformance.internal.oauth.Protected.onlyError;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.Conformance;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.http.AuthorizationServer;
import dev.mcpconformance.fixtures.reference.http.Exchange;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.proof.Reference;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class ClientCredentialsTest {
    @Test
    void asksOnceForTheResourceAndTheScopeThatTheServerNames() {
        try (Protected both = new Protected()) {
            RunResults run = Conformance.run(asClient(both.named()), FEW);

            assertThat(Reference.problems(run)).isEmpty();
            assertThat(Reference.result(run, "tools.list").verdict()).isEqualTo(Verdict.PASS);
            assertThat(both.tokenRequests())
                    .singleElement()
                    .asString()
                    .contains("resource=" + both.http.url(), "scope=tools");
            assertThat(both.atServer).noneMatch(exchange -> exchange.toString().contains("Basic "));
        }
    }

    @Test
    void givenScopesReplaceThoseOfTheServer() {
        try (Protected both = new Protected()) {
            Conformance.run(asClient(both.named()).withScope("a b").withScope("c"), FEW.only("tools.list"));

            assertThat(both.tokenRequests())
                    .singleElement()
                    .asString()
                    .contains("scope=a b c")
                    .doesNotContain("tools");
        }
    }

    @Test
    void wrongSecret() {
        try (Protected both = new Protected()) {
            RunResults run =
                    Conformance.run(both.named().withClientCredentials(AuthorizationServer.CLIENT_ID, "mistyped"), FEW);

            assertThat(onlyError(run, "auth.login"))
                    .contains("does not accept the client's id or its secret", "invalid_client");
            assertThat(Reference.problems(run)).hasSize(1);
        }
    }

    @Test
    void unreachableAuthorizationServer() throws IOException {
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String down = "http://127.0.0.1:" + notListening.getLocalPort();
            try (Protected both =
                    new Protected(editing("protected-resource", "http://[^\"]*/issuer", down), http -> {})) {
                RunResults run = Conformance.run(asClient(both.server().withAuthorizationServer(down)), FEW);

                assertThat(onlyError(run, "auth.login")).contains(down + " cannot be reached", "was refused");
                assertThat(Reference.problems(run)).hasSize(1);
            }
        }
    }

    @Test
    void silentAuthorizationServerIsWaitedForOnce() {
        try (Protected both = Protected.withIssuer(http -> http.exchanges().drop(any -> true))) {
            assertThat(onlyError(Conformance.run(asClient(both.named()), FEW), "auth.login"))
                    .contains("timed out");
            assertThat(both.atIssuer).hasSize(1);
        }
    }

    @Test
    void secretGoesToNoServerThatWasNotNamed() {
        try (Protected both = new Protected()) {
            assertThat(onlyError(Conformance.run(asClient(both.server()), FEW), "auth.login"))
                    .contains("--authorization-server " + both.issuer.url());
            assertThat(both.atIssuer).isEmpty();
        }
    }

    @Test
    void serverCannotClaimTheSecretByNamingItself() {
        List<Exchange> posts = new CopyOnWriteArrayList<>();
        try (Protected named = new Protected();
                HttpServer greedy = Reference.listen(
                        http -> http.exchanges()
                                .before(exchange -> exchange.path().endsWith("/token"), posts::add),
                        "--variant",
                        "oauth")) {
            RunResults run = Conformance.run(
                    asClient(ServerUnderTest.url(greedy.url()).withAuthorizationServer(named.issuer.url())), FEW);

            assertThat(onlyError(run, "auth.login")).contains("which was not named");
            assertThat(posts).isEmpty();
        }
    }

    @Test
    void neitherMetadataNorARedirectLeadsToAThirdOrigin() {
        try (Protected third = new Protected();
                Protected pointing = Protected.withIssuer(
                        editing("well-known", "http://[^\"]*/token", third.issuer.url() + "/token"));
                Protected redirecting = Protected.withIssuer(http -> http.answer(
                        Exchange::isPost, Response.empty(307).withHeader("Location", third.issuer.url() + "/token")));
                Protected moved = Protected.withIssuer(http ->
                        http.answer(Exchange::isGet, Response.empty(302).withHeader("Location", third.issuer.url())))) {
            for (Protected both : List.of(pointing, redirecting, moved)) {
                assertThat(onlyError(Conformance.run(asClient(both.named()), FEW), "auth.login"))
                        .contains(third.issuerHttp.url("").toString());
            }
            assertThat(third.atIssuer).isEmpty();
        }
    }

    @Test
    void serverCannotGetATokenForAnotherResource() {
        try (Protected both = new Protected(
                editing("protected-resource", "http://[^\"]*/mcp", "https://bank.invalid/api"), http -> {})) {
            RunResults run = Conformance.run(asClient(both.named()), FEW);

            assertThat(Reference.summary(run)).containsExactly("fail auth.resource-metadata");
            assertThat(both.tokenRequests()).singleElement().asString().contains("resource=" + both.http.url());
        }
    }

    @Test
    void metadataOfAnotherIssuerIsNotUsed() {
        try (Protected both = Protected.withIssuer(editing("well-known", "/issuer\"", "/another\""))) {
            assertThat(Reference.summary(Conformance.run(asClient(both.named()), FEW)))
                    .containsExactly("error auth.login", "fail auth.server-metadata");
            assertThat(both.tokenRequests()).isEmpty();
        }
    }

    /** The tokens expire at every twentieth request, so also within bursts and on the checks' own requests. */
    @Test
    void tokenThatExpiresInMidRunIsRenewedWithNoFalseAlarm() {
        AtomicInteger requests = new AtomicInteger();
        AtomicReference<AuthorizationServer> issuer = new AtomicReference<>();
        try (Protected both = new Protected(
                http -> http.exchanges()
                        .before(
                                any -> requests.incrementAndGet() % 20 == 0,
                                any -> issuer.get().expireTokens()),
                http -> {})) {
            issuer.set(both.issuer);
            RunResults run = Conformance.run(
                    asClient(both.named()),
                    FEW.only("auth.*", "session.*", "http.origin", "http.get-*").maxInFlight(8));

            assertThat(Reference.problems(run)).isEmpty();
            assertThat(both.tokenRequests()).hasSizeGreaterThan(2);
        }
    }

    @Test
    void renewalThatIsRefusedIsOneError() {
        AtomicInteger grants = new AtomicInteger();
        try (Protected both = new Protected(
                http -> http.answer(exchange -> exchange.call().requests("tools/list"), Response.empty(401)),
                http -> http.answer(
                        exchange -> exchange.isPost() && grants.incrementAndGet() > 1, Response.empty(401)))) {
            RunResults run = Conformance.run(asClient(both.named()), Reference.OPTIONS.only("auth.*", "tools.list"));

            assertThat(Reference.problems(run))
                    .singleElement()
                    .extracting(CheckResult::message)
                    .asString()
                    .contains("could not be renewed in mid-run");
            assertThat(grants).hasValue(2);
        }
    }

    @Test
    void writtenCallIsNotSentAgainWithANewToken(@TempDir Path folder) throws IOException {
        Path calls = Files.writeString(
                folder.resolve("calls.json"),
                "{\"format\":1,\"calls\":[{\"tool\":\"echo\",\"arguments\":{\"text\":\"just once\"}}]}");
        Predicate<Exchange> isWritten =
                exchange -> exchange.message().toString().contains("just once");
        try (Protected both = new Protected(http -> http.answer(isWritten, Response.empty(401)), http -> {})) {
            RunResults run = Conformance.run(
                    asClient(both.named()), FEW.only("tools.example").calls(calls));

            assertThat(run.toString()).contains("401 after it had served other requests");
            assertThat(both.atServer).filteredOn(isWritten).hasSize(1);
        }
    }
}
