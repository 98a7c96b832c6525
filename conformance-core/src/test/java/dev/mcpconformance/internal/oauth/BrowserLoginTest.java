package dev.mcpconformance.internal.oauth;

import static dev.mcpconformance.internal.oauth.Protected.FEW;
import static dev.mcpconformance.internal.oauth.Protected.editing;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.fixtures.reference.http.AuthorizationServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.internal.api.Facades;
import dev.mcpconformance.internal.engine.Progress;
import dev.mcpconformance.internal.engine.Runner;
import dev.mcpconformance.internal.report.TextReport;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A person's login, with the JDK's client for a browser. */
@Execution(ExecutionMode.CONCURRENT)
class BrowserLoginTest {
    private final List<URI> printed = new CopyOnWriteArrayList<>();

    private String run(ServerUnderTest server) {
        Progress browser = new Progress() {
            @Override
            public void awaitsLogin(URI url) {
                printed.add(url);
                try (InputStream page = url.toURL().openStream()) {
                    assertThat(page).asString(UTF_8).contains("go back to the terminal");
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
        return TextReport.full(
                Runner.run(Facades.behind(server), Facades.settings(FEW).build(), browser));
    }

    private static Consumer<HttpServer> redirecting(String pattern, String replacement) {
        return http -> http.responses(
                any -> true,
                302,
                response -> response.withHeader(
                        "Location", response.headers().get("Location").replaceFirst(pattern, replacement)));
    }

    @Test
    void registersAndLogsInWithPkceAndTheResource() {
        try (Protected both = new Protected()) {
            assertThat(run(both.named().withBrowserLogin())).contains("PASS tools.list", "Passed");
            assertThat(printed)
                    .singleElement()
                    .extracting(URI::getQuery)
                    .asString()
                    .contains(
                            "client_id=registered-client",
                            "code_challenge_method=S256",
                            "resource=" + both.http.url(),
                            "redirect_uri=http://127.0.0.1:");
            assertThat(both.atIssuer)
                    .anyMatch(exchange ->
                            exchange.message().get("application_type").text().equals("native"));
        }
    }

    @Test
    void givenClientIsNotRegisteredAndItsTokenIsRefreshed() {
        AtomicReference<AuthorizationServer> issuer = new AtomicReference<>();
        AtomicInteger lists = new AtomicInteger();
        try (Protected both = new Protected(
                http -> http.exchanges()
                        .before(
                                exchange -> exchange.call().requests("tools/list") && lists.incrementAndGet() == 1,
                                any -> issuer.get().expireTokens()),
                http -> {})) {
            issuer.set(both.issuer);

            assertThat(run(both.named().withBrowserLogin(AuthorizationServer.CLIENT_ID)))
                    .contains("Passed");
            assertThat(printed).hasSize(1);
            assertThat(both.atIssuer).noneMatch(exchange -> exchange.path().endsWith("/register"));
            assertThat(both.tokenRequests()).hasSize(2).last().asString().contains("grant_type=refresh_token");
        }
    }

    @Test
    void keyInTheServersUrlIsNotPrinted() {
        String key = "Zq81xKp0Rt55Zq81xKp0Rt55";
        Consumer<HttpServer> keyed = editing("protected-resource", "/mcp", "/mcp/" + key)
                .andThen(http -> http.exchanges()
                        .map(exchange -> exchange.withTarget(exchange.target().replace("/" + key, ""))));
        try (Protected both = new Protected(keyed, http -> {})) {
            ServerUnderTest server =
                    ServerUnderTest.url(both.http.url() + "/" + key).withAuthorizationServer(both.issuer.url());

            assertThat(run(server.withBrowserLogin()) + printed)
                    .contains("Passed")
                    .doesNotContain(key);
            assertThat(both.tokenRequests()).singleElement().asString().contains(key);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            code=[^&]*           | error=access_denied&error_description=No+thanks | The login was refused (access_denied: No thanks)
            code=([^&]*)(.*)iss=.* | error=misleading$2iss=https://other.invalid   | may be another server's
            &iss=.*              | ''                                              | may be another server's
            state=[^&]*          | state=forged                                    | another state
            """)
    void loginThatComesBackWrongIsOneError(String pattern, String replacement, String says) {
        try (Protected both = Protected.withIssuer(redirecting(pattern, replacement))) {
            assertThat(run(both.named().withBrowserLogin()))
                    .contains("ERROR auth.login", says, "1 error,")
                    .doesNotContain("misleading");
            assertThat(both.tokenRequests()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"S256, plain, does not list S256", "registration_endpoint, other, give its id with --client-id"})
    void loginThatCannotWorkPrintsNoUrl(String pattern, String replacement, String says) {
        try (Protected both = Protected.withIssuer(editing("well-known", pattern, replacement))) {
            assertThat(run(both.named().withBrowserLogin())).contains("ERROR auth.login", says);
            assertThat(printed).isEmpty();
        }
    }
}
