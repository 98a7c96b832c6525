package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.wire.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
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

    /** A rule whose finding a check reports is skipped in the run, with that check's name. */
    @ParameterizedTest
    @CsvSource({"stdio, null-id-on-prompts-get", "stdio, empty-params-crash", "http, reply-on-get"})
    void eachRuleThatPassesInOnePassesInTheOther(String transport, String fault) throws IOException {
        Path ofRun = folder.resolve("run.json");
        Path ofAudit = folder.resolve("audit.json");

        run(
                "demo",
                "--transport",
                transport,
                "--fault",
                fault,
                "--revision",
                "2025-11-25",
                "--skip",
                "concurrency.*,id.look-alikes",
                "--json",
                ofRun.toString());

        Invocation audit = Invocation.of("audit", file(), "--json", ofAudit.toString());

        assertThat(audit.status()).as(audit.out()).isEqualTo(1);
        assertThat(passedRules(ofAudit)).as(audit.out()).isNotEmpty().isEqualTo(passedRules(ofRun));
    }

    private static Set<String> passedRules(Path report) throws IOException {
        Set<String> rules = Rules.ALL.stream().map(rule -> rule.info().id()).collect(Collectors.toSet());
        return Json.elements(new ObjectMapper().readTree(report.toFile()).path("results"))
                .filter(result -> result.path("verdict").asText().equals("pass")
                        && result.path("revision").asText().equals("2025-11-25"))
                .map(result -> result.path("check").asText())
                .filter(rules::contains)
                .collect(Collectors.toCollection(TreeSet::new));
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
