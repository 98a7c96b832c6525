package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.AuthorizationServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.fixtures.reference.http.TokenGate;
import dev.mcpconformance.fixtures.reference.server.Workers;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The servers here repeat the credentials that they know of, in replies, refusals, headers and logs. */
class NoTokenInAnyOutputTest {
    private static final List<String> FILES = List.of("json", "junit-xml", "html", "record");

    @TempDir
    Path folder;

    private AuthorizationServer issuer;

    /** The user's browser, which opens each URL that is printed. */
    private static final class Browser extends StringWriter {
        @Override
        public void flush() {
            toString().lines().filter(line -> line.startsWith("http://")).forEach(url -> {
                try {
                    URI.create(url).toURL().openStream().close();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }

    private String outputs(int status, String... arguments) throws IOException {
        List<String> line =
                new ArrayList<>(List.of("run", "--verbose", "--revision", "2025-11-25", "--only", "auth.*"));
        FILES.forEach(output ->
                line.addAll(List.of("--" + output, folder.resolve(output).toString())));
        line.addAll(List.of(arguments));
        StringWriter out = new StringWriter();
        StringWriter err = new Browser();
        Map<String, String> environment = Map.of(
                "GITHUB_ACTIONS",
                "true",
                "GITHUB_STEP_SUMMARY",
                folder.resolve("summary").toString(),
                "WORD",
                AuthorizationServer.CLIENT_SECRET);

        int actual = Main.execute(
                new Terminal(new PrintWriter(out), new PrintWriter(err), false, environment),
                line.toArray(String[]::new));

        assertThat(actual).as("%s%s", out, err).isEqualTo(status);
        StringBuilder all =
                new StringBuilder().append(out).append(err).append(Files.readString(folder.resolve("summary")));
        for (String file : FILES) {
            all.append(Files.readString(folder.resolve(file)));
        }
        return all.toString();
    }

    private String tales() {
        return "tales " + String.join(" ", issuer.issued()) + " " + AuthorizationServer.CLIENT_SECRET;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ofALogin(boolean inBrowser) throws IOException {
        try (HttpServer issuerHttp = ReferenceServer.of().listen(http -> issuer = AuthorizationServer.install(http));
                HttpServer http = ReferenceServer.of().listen(server -> {
                    server.responses(
                            exchange -> exchange.headers().has("Authorization"),
                            401,
                            refusal -> refusal.withStatus(500)
                                    .withHeader("Mcp-Seen", tales())
                                    .withBody(tales()));
                    server.connections(
                            connection -> connection.results(call -> true, result -> result.with("tales", tales())));
                    TokenGate.oauth(server, issuer);
                })) {
            String origin = issuerHttp.url("").toString();
            String outputs = outputs(
                    1,
                    "--url",
                    http.url().toString(),
                    "--authorization-server",
                    origin,
                    "--client-id",
                    AuthorizationServer.CLIENT_ID,
                    "--client-secret",
                    "${WORD}",
                    "--login=" + inBrowser);

            assertThat(outputs)
                    .contains("tales ***", "--authorization-server " + origin, "--client-secret '${WORD}'")
                    .doesNotContain("reference secret", "7d41/c0");
            assertThat(issuer.issued())
                    .hasSize(inBrowser ? 3 : 1)
                    .noneMatch(secret -> outputs.contains(secret.substring(secret.length() - 12)));
        }
    }

    @Test
    void ofARefusedSecret() throws IOException {
        try (HttpServer http = ReferenceServer.of("--variant", "oauth")
                .listen(server -> server.exchanges()
                        .divert(
                                exchange -> exchange.path().endsWith("/token"),
                                exchange -> exchange.send(Response.of(
                                        401,
                                        "text/plain",
                                        "tales Zq81/xKp0Rt55 "
                                                + exchange.headers().get("Authorization")))))) {
            assertThat(outputs(
                            2, "--url", http.url().toString(), "--client-id", "me", "--client-secret", "Zq81/xKp0Rt55"))
                    .contains("tales *** Basic ***")
                    .doesNotContain("Zq81", "xKp0Rt55", "bWU6");
        }
    }

    /** The recording has the server's log, with the tokens of every connection. */
    @Test
    void ofTheKitsIssuer() throws IOException {
        List<String> line = new ArrayList<>(
                List.of("--url", "http://127.0.0.1:{port}/mcp", "--env", "AUTH_KEYS={issuer}/jwks", "--"));
        line.addAll(KitProcess.java(
                Telltale.class, "--http", "{port}", "--issuer", "{issuer}", "--fault", "audience-unchecked"));

        assertThat(outputs(1, line.toArray(String[]::new)))
                .contains("FAIL auth.audience", "tales ***", "AUTH_KEYS={issuer}/jwks", "--issuer '{issuer}'")
                .doesNotContainPattern("eyJ[\\w-]{8}");
    }

    /** Logs each token, and puts the latest in each result. */
    public static final class Telltale {
        private Telltale() {}

        public static void main(String[] args) throws IOException {
            AtomicReference<String> latest = new AtomicReference<>("");
            ReferenceServer.of(args).listen(http -> {
                http.exchanges().before(any -> true, exchange -> {
                    String tales = "tales " + TokenGate.tokenOf(exchange) + " " + exchange.target();
                    System.err.println(tales);
                    latest.set(tales);
                });
                http.connections(server -> server.results(call -> true, result -> result.with("tales", latest.get())));
            });
            Workers.pause(Long.MAX_VALUE);
        }
    }
}
