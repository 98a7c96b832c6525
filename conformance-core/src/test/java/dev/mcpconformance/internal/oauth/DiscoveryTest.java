package dev.mcpconformance.internal.oauth;

import static dev.mcpconformance.internal.oauth.Protected.FEW;
import static dev.mcpconformance.internal.oauth.Protected.asClient;
import static dev.mcpconformance.internal.oauth.Protected.editing;
import static dev.mcpconformance.internal.oauth.Protected.onlyError;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.http.Exchange;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.fixtures.reference.http.TokenGate;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.proof.Reference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Discovery is judged with no credentials too, and leads to no origin that was not named. */
@Execution(ExecutionMode.CONCURRENT)
class DiscoveryTest {
    @Test
    void withNoCredentialsTheRunIsAnErrorThatGivesTheOption() {
        try (Protected both = new Protected()) {
            RunResults run = Conformance.run(both.server(), FEW);

            assertThat(onlyError(run, "lifecycle.start")).contains("401", "--login");
            assertThat(Reference.result(run, "auth.resource-metadata").verdict())
                    .isEqualTo(Verdict.PASS);
            assertThat(Reference.result(run, "auth.pkce").message())
                    .contains("--authorization-server " + both.issuer.url());
            assertThat(run.toString())
                    .contains("Discovery found the resource " + both.http.url(), "the scope \"tools\"");
            assertThat(both.atIssuer).isEmpty();
        }
    }

    @Test
    void namedServerIsJudgedAndGetsNoHeaderOfTheUsers() {
        try (Protected both = Protected.withIssuer(editing("well-known", "S256", "plain"))) {
            RunResults run = Conformance.run(both.named().withHeader("X-Tenant", "acme"), FEW);

            assertThat(Reference.summary(run)).containsExactly("error lifecycle.start", "fail auth.pkce");
            assertThat(both.atIssuer)
                    .isNotEmpty()
                    .allMatch(
                            exchange -> exchange.isGet() && !exchange.headers().has("X-Tenant"));
        }
    }

    @Test
    void givenTokenGoesOnlyToTheServersEndpoint() {
        try (Protected both = new Protected()) {
            RunResults run =
                    Conformance.run(both.named().withHeader("Authorization", "Bearer " + TokenGate.TOKEN), FEW);

            assertThat(Reference.problems(run)).isEmpty();
            assertThat(Reference.result(run, "auth.endpoints").verdict()).isEqualTo(Verdict.PASS);
            assertThat(Stream.concat(both.atServer.stream(), both.atIssuer.stream()))
                    .filteredOn(exchange -> exchange.toString().contains(TokenGate.TOKEN))
                    .extracting(Exchange::target)
                    .containsOnly(HttpServer.PATH);
        }
    }

    @Test
    void serverThatAsksForATokenOnlyLaterIsDiscoveredToo() {
        try (Protected both = new Protected(
                http -> http.requestHeaders(
                        (exchange, headers) -> exchange.call().requests("tools/list")
                                ? headers
                                : headers.with("Authorization", "Bearer " + TokenGate.TOKEN)),
                http -> {})) {
            RunResults run = Conformance.run(both.server(), FEW);

            assertThat(run.toString())
                    .contains("This one needs a token", "--authorization-server " + both.issuer.url());
        }
    }

    @Test
    void serverThatIgnoresWellKnownAddressesIsAskedOnceAndOnlyWarned() {
        List<Exchange> ignored = new CopyOnWriteArrayList<>();
        try (HttpServer http = Reference.listen(
                server ->
                        server.exchanges().divert(exchange -> exchange.path().equals(TokenGate.METADATA), ignored::add),
                "--fault",
                "static-token")) {
            RunResults run = Conformance.run(
                    ServerUnderTest.url(http.url()).withHeader("Authorization", "Bearer " + TokenGate.TOKEN), FEW);

            assertThat(Reference.summary(run)).containsExactly("warn auth.resource-metadata");
            assertThat(ignored).hasSize(1);
        }
    }

    @Test
    void issuerWithOnlyOpenidMetadataOrOnlyMachinesIsNoFault() {
        Consumer<HttpServer> machinesOnly = editing(
                "well-known",
                "\"authorization_endpoint.*(\"token_endpoint\":\"[^\"]*\").*",
                "$1,\"grant_types_supported\":[\"client_credentials\"]}");
        try (Protected both = Protected.withIssuer(machinesOnly)) {
            assertThat(Reference.problems(Conformance.run(asClient(both.named()), FEW)))
                    .isEmpty();
        }
        assertThat(Reference.problems(Reference.run(TransportKind.HTTP, FEW, "--fault", "issuer-only-openid")))
                .isEmpty();
    }

    @Test
    void serverOfTheOlderSchemeIsJudgedByThatAndLoggedInTo() {
        try (HttpServer http = Reference.listen(
                server ->
                        server.answer(exchange -> exchange.path().contains("protected-resource"), Response.empty(404)),
                "--fault",
                "challenge-no-metadata",
                "--revision",
                "2025-03-26")) {
            ConformanceOptions options = Reference.OPTIONS.only("auth.*");
            RunResults stranger = Conformance.run(ServerUnderTest.url(http.url()), options);

            assertThat(Reference.summary(stranger)).containsExactly("error lifecycle.start");
            assertThat(Reference.result(stranger, "auth.pkce").revision()).isEqualTo("2025-03-26");
            assertThat(Reference.problems(Conformance.run(asClient(ServerUnderTest.url(http.url())), options)))
                    .isEmpty();
        }
    }
}
