package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The audit of a recorded run finds what the run's rules found. */
@Execution(ExecutionMode.CONCURRENT)
class RecordedRunTest {

    @TempDir
    Path folder;

    private String file() {
        return folder.resolve("run.jsonl").toString();
    }

    private Invocation run(String... options) {
        return Invocation.of(
                Stream.concat(Stream.of(options), Stream.of("--record", file())).toArray(String[]::new));
    }

    private static List<String> failures(Invocation invocation) {
        return invocation
                .out()
                .lines()
                .filter(line -> line.startsWith("FAIL ") || line.startsWith("ERROR "))
                .toList();
    }

    @Test
    void aCorrectServerPassesOverStdio() {
        assertThat(run("demo").status()).isZero();
        Invocation audit = Invocation.of("audit", file());
        assertThat(failures(audit)).as(audit.out()).isEmpty();
        assertThat(audit.out()).contains("2025-11-25, 2026-07-28)", "Passed").doesNotContain("client's fault, not");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCorrectServerPassesOverHttp(boolean legacy) throws IOException {
        try (HttpServer server = ReferenceServer.of().listen()) {
            assertThat(run(
                                    "run",
                                    "--url",
                                    (legacy ? server.sseUrl() : server.url()).toString(),
                                    "--header",
                                    "X-Tenant: top-secret")
                            .status())
                    .isZero();
        }
        Invocation audit = Invocation.of("audit", file());
        assertThat(failures(audit)).as(audit.out()).isEmpty();
        assertThat(audit.out()).contains(legacy ? "(sse, " : "(http, ", "Passed");
        assertThat(Path.of(file())).content().doesNotContain("top-secret");
    }

    @ParameterizedTest
    @CsvSource({
        "integer-id-stringified,id.echo",
        "reply-twice,response.duplicate",
        "every-notification-answered,notification.no-reply"
    })
    void aFaultIsTheSameInBoth(String fault, String rule) {
        Invocation run =
                run("demo", "--fault", fault, "--revision", "2025-11-25", "--only", rule, "--skip", "concurrency.*");
        Invocation audit = Invocation.of("audit", file(), "--only", rule);
        // The run also asks, once, whether the server speaks the newer era.
        assertThat(failures(audit))
                .as(audit.out())
                .filteredOn(line -> line.contains("2025-11-25"))
                .isNotEmpty()
                .isEqualTo(failures(run));
        assertThat(run.out()).contains("effect    @ai-sdk/mcp");
        assertThat(audit.status()).isEqualTo(1);
    }

    @Test
    void aValidRequestThatGotStatus400FailsInBoth() {
        Invocation run = run(
                "demo",
                "--transport",
                "http",
                "--fault",
                "body-8k-limit",
                "--revision",
                "2025-11-25",
                "--only",
                "http.large-request");

        Invocation audit = Invocation.of("audit", file(), "--only", "message.*");

        assertThat(run.status()).isEqualTo(1);
        assertThat(failures(audit)).as(audit.out()).singleElement().asString().startsWith("FAIL response.missing");
        assertThat(audit.out()).contains("got status 400");
    }

    /** SIGTERM takes the same path as Ctrl-C: the kit ends its server in mid-call. */
    @Test
    void anInterruptedRunIsNotHeldAgainstTheServer() throws Exception {
        Path recording = Path.of(file());
        try (KitProcess kit = KitProcess.start(
                folder,
                List.of(
                        "run",
                        "--record",
                        file(),
                        "--only",
                        "tools.call",
                        "--timeout",
                        "1m",
                        "--tool",
                        "sleep={\"ms\":60000}",
                        "--"),
                KitProcess.java(ReferenceServer.class))) {
            await().atMost(KitProcess.PATIENCE)
                    .until(() -> Files.exists(recording)
                            && Files.readString(recording).contains("60000"));
            kit.process.toHandle().destroy();
            kit.status();
        }

        Invocation audit = Invocation.of("audit", file());

        assertThat(audit.out()).contains("The recording breaks off").doesNotContain("FAIL", "never answered");
    }
}
