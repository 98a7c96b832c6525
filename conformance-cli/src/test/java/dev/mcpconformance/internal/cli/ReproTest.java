package dev.mcpconformance.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mcpconformance.fixtures.reference.Fault;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.json.Json;
import dev.mcpconformance.fixtures.reference.server.Tool;
import dev.mcpconformance.internal.wire.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The lines that a failure prints work in a shell. */
@Execution(ExecutionMode.CONCURRENT)
@DisabledOnOs(OS.WINDOWS)
class ReproTest {
    private static final String HOSTILE = "é'; touch pwned; '$(touch pwned)`touch pwned`";

    @TempDir
    Path folder;

    private static Invocation run(String check, String revision, String... server) {
        Invocation run = Invocation.of(
                Stream.concat(Stream.of("run", "--only", check, "--revision", revision), Stream.of(server))
                        .toArray(String[]::new));
        assertThat(run.status()).as(run.out()).isEqualTo(1);
        return run;
    }

    private static String line(String label, Invocation run) {
        return run.out()
                .lines()
                .filter(line -> line.startsWith("  " + label + " "))
                .findFirst()
                .orElseThrow(() -> new AssertionError(run.out()))
                .replaceFirst(" +\\w+ +", "");
    }

    private String script(String name, List<String> command) throws IOException {
        Path file =
                Files.writeString(folder.resolve(name), "#!/bin/sh\nexec " + ShellWords.join(command) + " \"$@\"\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return file.toString();
    }

    private String shell(String line) throws IOException {
        ProcessBuilder shell =
                new ProcessBuilder("sh", "-c", line).directory(folder.toFile()).redirectErrorStream(true);
        shell.environment().merge("PATH", folder.toString(), (path, own) -> own + ":" + path);
        return new String(shell.start().getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void overStdioTheReproLineShowsTheFaultAndTheRerunLineFailsAgain() throws IOException {
        script("mcp-conformance", KitProcess.java(Main.class));
        Invocation run = run(
                "id.string",
                "2025-11-25",
                "--",
                script("server", KitProcess.java(ReferenceServer.class, "--fault", "null-id-on-prompts-get")));

        assertThat(shell(line("repro", run))).contains("\"id\":null,\"result\":{");
        assertThat(shell(line("rerun", run) + "; echo status $?")).contains("FAIL id.string (prompts/get)", "status 1");
    }

    @ParameterizedTest
    @CsvSource({"false, 2025-11-25", "false, 2026-07-28", "true, 2024-11-05"})
    void overHttpTheReproLineCallsAToolWithAHostileNameAndRunsNothing(boolean legacy, String revision)
            throws IOException {
        assumeTrue(shell("curl --version").startsWith("curl "), "There is no curl");
        Fault hostileTool = Fault.of("hostile-tool", "One tool has a name for a shell, and loses ids.", server -> {
            server.tools().addFirst(Tool.safe(HOSTILE, "Does nothing.", call -> Tool.text("It ran")));
            server.replies(call -> call.callsTool(HOSTILE), reply -> reply.with("id", Json.of("lost")));
        });
        try (HttpServer http = ReferenceServer.of().with(hostileTool).listen()) {
            Invocation run = run(
                    "id.zero",
                    revision,
                    "--no-auto-tools",
                    "--tool",
                    HOSTILE,
                    "--url",
                    (legacy ? http.sseUrl() : http.url()).toString());

            assertThat(shell(line("repro", run))).contains("\"id\":\"lost\"", "It ran");
            assertThat(folder).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void secretInAToolsArgumentsIsInNeitherTheScriptNorTheReproLine(boolean overHttp) throws IOException {
        String secret = "Zq81'x\\\"Kp0é7Lm";
        Path json = folder.resolve("report.json");
        try (HttpServer http =
                ReferenceServer.of("--fault", "tool-id-stringified").listen()) {
            Invocation run = run(
                    "id.integer",
                    "2025-11-25",
                    "--json",
                    json.toString(),
                    "--no-auto-tools",
                    "--tool",
                    "echo={\"text\":\"hi\",\"api_key\":\"" + secret + "\"}",
                    overHttp ? "--url" : "--",
                    overHttp
                            ? http.url().toString()
                            : script(
                                    "server",
                                    KitProcess.java(ReferenceServer.class, "--fault", "tool-id-stringified")));

            assertThat(line("repro", run)).contains("tools/call");
            assertThat(run.out() + Files.readString(json))
                    .contains("\"script\"")
                    .doesNotContain("Zq81", "7Lm");
        }
    }
}
