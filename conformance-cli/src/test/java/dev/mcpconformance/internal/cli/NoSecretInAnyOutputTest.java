package dev.mcpconformance.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.internal.wire.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NoSecretInAnyOutputTest {
    private static final String SECRET = "Zq81/xKp0Rt55";

    /** Prints all that it was given, to both streams, and ends once the kit has spoken. */
    private static final String TELLTALE = """
            printf 'given %s\\n' "$@" "$GITHUB_PAT" "$DATABASE_URL" >&2
            printf 'given %s\\n' "$@" "$GITHUB_PAT" "$DATABASE_URL"
            read line
            exit 3
            """;

    /** Where a user puts a secret. The words are the kit's; {@code SERVER}, {@code URL} and {@code CONFIG} are filled in. */
    enum Place {
        BARE_ARGUMENT(secret -> List.of("SERVER", secret)),
        AFTER_A_FLAG(secret -> List.of("SERVER", "--license", secret)),
        HEADER_ARGUMENT(secret -> List.of("SERVER", "--header", "Authorization:Bearer " + secret)),
        HEADER_ASSIGNMENT(secret -> List.of("SERVER", "--header=X-Tenant: " + secret)),
        JSON_ARGUMENT(secret -> List.of("SERVER", "{\"db\":{\"apiKey\":" + Json.quote(secret) + "}}")),
        PASSWORD_IN_A_CONNECTION_STRING(secret -> List.of("SERVER", "Server=db;Password=" + secret + ";Pooling=true")),
        PWD_IN_A_CONNECTION_STRING(secret -> List.of("SERVER", "--db=Uid=me;Pwd=" + secret)),
        ENV_ARGUMENT(secret -> List.of("SERVER", "--env=GITHUB_PAT=" + secret)),
        PATH_OF_A_URL_ARGUMENT(secret -> List.of("SERVER", "https://example.com/" + encoded(secret) + "/mcp")),
        PASSWORD_OF_A_URL_ARGUMENT(secret -> List.of("SERVER", "postgres://me:" + secret + "@db/shop")),
        ENV_OPTION(secret -> List.of("--env=GITHUB_PAT=" + secret, "SERVER")),
        DATABASE_URL(secret -> List.of("--env", "DATABASE_URL=postgres://me:" + secret + "@db/shop", "SERVER")),
        CONFIG_VARIABLE(secret -> List.of("--config", "CONFIG")),
        TOOL_ARGUMENT(secret -> List.of(
                "--url",
                "URL",
                "--only",
                "id.string-of-digits,tools.*",
                "--tool",
                "echo={\"text\":\"hi\",\"api_key\":" + Json.quote(secret) + "}")),
        PATH_OF_THE_URL(secret -> List.of("--url", "URL/" + encoded(secret))),
        COOKIE(secret -> List.of("--url", "URL/refuses", "--header", "Cookie: theme=dark; sid=" + encoded(secret)));

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas have no state.
        private final Function<String, List<String>> words;

        Place(Function<String, List<String>> words) {
            this.words = words;
        }

        private static String encoded(String secret) {
            return URLEncoder.encode(secret, UTF_8);
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachPlaceKeepsItsSecret(Place place, @TempDir Path folder) throws IOException {
        assertKept(SECRET, outputs(place, SECRET, folder));
    }

    /** jqwik has no temporary folder, so the outputs stay in the build's. */
    @Property(tries = 32, seed = "11", shrinking = ShrinkingMode.OFF)
    void anySecretInAnyPlaceIsInNoOutput(@ForAll("secrets") String secret, @ForAll Place place) throws IOException {
        Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target/secrets")), "run");

        assertKept(secret, outputs(place, secret, folder.toAbsolutePath()));
    }

    /** Two random halves, and between them what an encoding may change. */
    @Provide
    Arbitrary<String> secrets() {
        Arbitrary<String> half = Arbitraries.randomValue(
                random -> "Q" + Long.toString(random.nextLong(1L << 32, 1L << 36), 36) + random.nextInt(10));
        return Combinators.combine(
                        half,
                        Arbitraries.strings().withChars("/+=@:&%$#!<\\\"'-_.").ofMaxLength(3),
                        half)
                .as((first, between, second) -> first + between + second);
    }

    @Test
    void inheritedSecretThatTheServerLogsIsNotInATrace(@TempDir Path folder) throws Exception {
        List<String> command = new ArrayList<>(List.of("env", "DATABASE_URL=postgres://me:" + SECRET + "@db/shop"));
        command.addAll(KitProcess.java(Main.class, "trace", "--out", "calls.jsonl", "--", "sh", "-c", TELLTALE));
        try (KitProcess trace = new KitProcess(folder, command)) {
            trace.send("{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'arguments':{'token':'Zq81'}}}");
            assertThat(trace.status()).isEqualTo(3);
        }

        String recording = Files.readString(folder.resolve("calls.jsonl"));
        assertThat(recording).contains("given postgres://", "tools/call");
        assertKept(SECRET, Map.of("recording", recording));
    }

    @Test
    void refusalDoesNotQuoteASecret() {
        assertKept(
                SECRET,
                Map.of(
                        "unknown argument", Invocation.of("audit", "a", SECRET).err(),
                        "missing value",
                                Invocation.of("run", "--cwd", "--env=GITHUB_PAT=" + SECRET)
                                        .err(),
                        "one word",
                                Invocation.of("run", "--", "node server.js " + SECRET)
                                        .err(),
                        "shell syntax",
                                Invocation.of("run", "--", "LICENSE=" + SECRET, "node")
                                        .err()));
    }

    /** Neither half may show, which covers every encoding of what stands between them. */
    private static void assertKept(String secret, Map<String, String> outputs) {
        outputs.forEach((name, text) -> assertThat(text)
                .as(name)
                .isNotEmpty()
                .doesNotContain(secret.substring(0, 4), secret.substring(secret.length() - 6)));
    }

    private static Map<String, String> outputs(Place place, String secret, Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("telltale.sh"), TELLTALE);
        Path config = Files.writeString(folder.resolve("mcp.json"), """
                {"servers": {"telltale": {"command": "sh", "args": [%s, "${LICENSE}"]}}}""".formatted(Json.quote(script.toString())));
        List<String> line = new ArrayList<>(List.of("run", "--verbose", "--revision", "2025-11-25", "--seed", "1"));
        Stream.of("json", "junit-xml", "html", "record")
                .forEach(output -> line.addAll(
                        List.of("--" + output, folder.resolve(output).toString())));
        try (HttpServer http =
                ReferenceServer.of("--fault", "digits-coerced").listen(NoSecretInAnyOutputTest::tellTales)) {
            for (String word : place.words.apply(secret)) {
                line.addAll(
                        switch (word) {
                            case "SERVER" -> List.of("--", "sh", script.toString());
                            case "CONFIG" -> List.of(config.toString());
                            default -> List.of(word.startsWith("URL") ? http.url() + word.substring(3) : word);
                        });
            }
            Path summary = folder.resolve("summary");
            Invocation run = Invocation.on(
                    false,
                    Map.of("GITHUB_ACTIONS", "true", "GITHUB_STEP_SUMMARY", summary.toString(), "LICENSE", secret),
                    line.toArray(String[]::new));

            assertThat(run.out())
                    .as(run.err())
                    .contains("::error ", "  rerun ")
                    .containsPattern("(given|refused|api_key).*\\*\\*\\*");
            return Map.of(
                    "console", run.out() + run.err(),
                    "summary", Files.readString(summary),
                    "JSON", Files.readString(folder.resolve("json")),
                    "XML", Files.readString(folder.resolve("junit-xml")),
                    "HTML", Files.readString(folder.resolve("html")),
                    "recording", Files.readString(folder.resolve("record")));
        }
    }

    /** Below its own path, the server refuses a request by quoting it. */
    private static void tellTales(HttpServer http) {
        http.exchanges()
                .divert(
                        exchange -> !exchange.target().equals(HttpServer.PATH),
                        exchange -> exchange.send(Response.of(
                                403,
                                "text/plain",
                                "refused " + exchange.target() + " "
                                        + exchange.headers().get("Cookie"))));
    }
}
