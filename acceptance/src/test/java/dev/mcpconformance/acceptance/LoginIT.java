package dev.mcpconformance.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

/** A server of the TypeScript SDK behind oidc-provider, whose tokens expire several times in a run, and behind the kit's own issuer. */
class LoginIT {
    private static final String SECRET = "Zq81/xKp0+Rt55";
    private static final Path FIXTURES = Checkout.ROOT.resolve("fixtures/node");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @TempDir
    Path folder;

    private Process provider;

    @AfterEach
    void endTheProvider() {
        if (provider != null) {
            provider.destroy();
        }
    }

    /** Returns its issuer. */
    private String startProvider() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        "node", FIXTURES.resolve("oauth-provider.mjs").toString(), "3")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("provider.log").toFile());
        builder.environment().put("CLIENT_SECRET", SECRET);
        provider = builder.start();
        return awaitLine("provider.log", "issuer ").substring("issuer ".length());
    }

    private String awaitLine(String file, String start) {
        Path path = folder.resolve(file);
        return await().atMost(PATIENCE)
                .ignoreException(NoSuchFileException.class)
                .until(
                        () -> Files.readAllLines(path).stream()
                                .filter(line -> line.startsWith(start))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private Shell.Ran run(String issuer, String options) {
        return Shell.in(folder)
                .with("SECRET", SECRET)
                .run(
                        "java -XX:TieredStopAtLevel=1 -jar \"$1\" run --verbose --record traffic.jsonl --url 'http://127.0.0.1:{port}/mcp' "
                                + options + " -- node \"$2\" --http '{port}' --issuer \"$3\" 2>stderr",
                        Checkout.JAR,
                        FIXTURES.resolve("oauth-server.mjs"),
                        issuer);
    }

    private Shell.Ran logIn(String issuer, String answer) {
        CompletableFuture<Shell.Ran> kit = CompletableFuture.supplyAsync(
                () -> run(issuer, "--login --authorization-server " + issuer), work -> new Thread(work).start());
        try (Chromium browser = Chromium.start()) {
            browser.driver().get(awaitLine("stderr", issuer));
            browser.driver()
                    .findElement(By.cssSelector("[value=" + answer + "]"))
                    .click();
            await().atMost(PATIENCE)
                    .until(() -> browser.driver().getPageSource().contains("go back to the terminal"));
        }
        return kit.join();
    }

    private void assertPassedWithNoTokenShown(Shell.Ran ran) throws IOException {
        assertThat(ran.expect(0).output())
                .contains("PASS auth.invalid-token-401", "1 of 1 tools called")
                .doesNotContain("WARN auth.");
        assertThat(ran.output() + Files.readString(folder.resolve("traffic.jsonl")))
                .doesNotContain("eyJhbGci", SECRET);
    }

    private List<String> grants() throws IOException {
        return Files.readAllLines(folder.resolve("provider.log")).stream()
                .filter(line -> line.startsWith("granted "))
                .toList();
    }

    @Test
    void byClientCredentials() throws IOException {
        String issuer = startProvider();

        Shell.Ran ran = run(issuer, "--client-id ci --client-secret '${SECRET}' --authorization-server " + issuer);

        assertPassedWithNoTokenShown(ran);
        assertThat(ran.output()).contains("PASS auth.server-metadata", "PASS auth.pkce", "PASS auth.endpoints");
        assertThat(grants()).hasSizeGreaterThan(1).containsOnly("granted client_credentials");
    }

    @Test
    void throughChromium() throws IOException {
        assertPassedWithNoTokenShown(logIn(startProvider(), "allow"));
        assertThat(grants()).startsWith("granted authorization_code", "granted refresh_token");
    }

    @Test
    void userWhoSaysNoIsOneError() throws IOException {
        assertThat(logIn(startProvider(), "deny").expect(2).output())
                .contains(
                        "ERROR auth.login",
                        "The login was refused (access_denied: The user said no)",
                        "1 error, 0 failed");
    }

    @Test
    void wrongSecretIsOneError() throws IOException {
        String issuer = startProvider();

        assertThat(run(issuer, "--client-id ci --client-secret mistyped --authorization-server " + issuer)
                        .expect(2)
                        .output())
                .contains("ERROR auth.login", "does not accept the client's id or its secret", "1 error, 0 failed");
    }

    @Test
    void asTheIssuer() throws IOException {
        Shell.Ran ran = run("{issuer}", "--only 'auth.*'");

        assertPassedWithNoTokenShown(ran);
        assertThat(ran.output())
                .contains(
                        "PASS auth.expired",
                        "PASS auth.audience",
                        "PASS auth.signature",
                        "PASS auth.insufficient-scope",
                        "PASS auth.session-user");
    }
}
