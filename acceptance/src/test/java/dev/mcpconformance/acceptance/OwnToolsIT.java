package dev.mcpconformance.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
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
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that reach every tool of a real server, each in a scratch folder. */
@Execution(ExecutionMode.CONCURRENT)
class OwnToolsIT {
    private static final Path KIT = Checkout.ROOT.resolve("mcp-conformance");
    private static final Path CALLS = Checkout.ROOT.resolve("acceptance/calls");

    @TempDir
    Path folder;

    @Test
    void callsFileReachesEveryToolOfServerMemory() throws Exception {
        assertEachToolSucceeds(9, RealServer.MEMORY, "--calls", CALLS.resolve("memory.jsonc"));

        assertThat(TestReport.read(folder.resolve("report.xml")).failed()).isEmpty();
        assertThat(folder.resolve("report.xml"))
                .content()
                .contains("tools.example (no such entity) [2025-11-25, stdio]");
    }

    @Test
    void callsFileReachesEveryToolOfServerFilesystem() throws IOException {
        assertEachToolSucceeds(14, RealServer.FILESYSTEM, "--calls", CALLS.resolve("filesystem.jsonc"));

        assertThat(folder.resolve("notes/final.txt")).hasContent("Hello, Earth");
    }

    @Test
    void readmeShowsADefaultRunOnServerMemory() throws IOException {
        String output = Shell.in(folder)
                .with("MEMORY_FILE_PATH", folder.resolve("memory.jsonl"))
                .run(
                        "\"$@\"",
                        Stream.concat(Stream.of(KIT, "run", "--"), RealServer.MEMORY.stdioCommand().stream())
                                .toArray())
                .expect(0)
                .output();

        assertThat(output)
                .containsSubsequence(
                        Page.read("README.md").blocks("text").get(1).split("[…\n]+", -1));
    }

    @Test
    void exploringReachesEveryToolOfServerMemory() throws IOException {
        assertEachToolSucceeds(9, RealServer.MEMORY, "--explore", "*");
    }

    private void assertEachToolSucceeds(int tools, RealServer server, Object... options) throws IOException {
        Object[] command = Stream.of(
                        List.of(KIT, "run", "--json", "report.json", "--junit-xml", "report.xml"),
                        List.of(options),
                        List.of("--"),
                        server.stdioCommand())
                .flatMap(List::stream)
                .toArray();

        Shell.Ran ran = Shell.in(folder)
                .with("SCRATCH", folder.toRealPath())
                .with("MEMORY_FILE_PATH", folder.resolve("memory.jsonl"))
                .run("\"$@\"", command)
                .expect(0);

        assertThat(ran.output()).endsWith(tools + " of " + tools + " tools called.\n");
        assertThat(report().path("tools"))
                .hasSize(tools)
                .allMatch(tool -> tool.path("succeeded").asInt() > 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-11-25", "2026-07-28"})
    void readmeLeadsFromNoAnnotationsToFiveFailures(String revision) throws IOException {
        Files.createSymbolicLink(folder.resolve("mcp-conformance"), KIT);
        Files.createSymbolicLink(folder.resolve("notes.mjs"), Checkout.ROOT.resolve("fixtures/node/notes-server.mjs"));
        Page readme = Page.read("README.md");
        List<String> steps = readme.blocks("sh").stream()
                .flatMap(String::lines)
                .filter(line -> line.endsWith("-- node notes.mjs"))
                // In 2026-07-28 the SDK has a failure of its own.
                .map(line -> line.replace(
                        " -- ", " --revision " + revision + " --skip version.unsupported --json report.json -- "))
                .toList();
        Shell user = Shell.in(folder).withOnPath(folder);

        assertThat(user.run(steps.get(0)).expect(0).output()).endsWith("0 of 9 tools called.\n");
        Path calls = folder.resolve("mcp-calls.jsonc");
        Files.write(
                calls,
                Files.readAllLines(calls).stream()
                        .filter(line -> !line.contains("\"skip\":"))
                        .toList());
        String output = user.run(steps.get(1)).expect(1).output();

        assertThat(report().path("results").valueStream())
                .filteredOn(result -> result.path("verdict").asText().equals("fail"))
                .map(result -> result.path("message").asText())
                .satisfiesExactly(
                        failure ->
                                assertThat(failure).contains("(count_notes)", "count: Invalid input: expected number"),
                        failure -> assertThat(failure).contains("(tag_note)", "Cannot read properties of undefined"),
                        failure -> assertThat(failure)
                                .contains("(sync_notes)", "exited with status 1", "No remote is configured"),
                        failure ->
                                assertThat(failure).contains("(export_notes)", "A child process that inherits stdin"),
                        failure -> assertThat(failure)
                                .contains("(search_notes)", "\"Searching for example\" was written to stdout"));
        assertThat(readme.blocks("text").get(2).lines().filter(line -> !line.isBlank()))
                .allSatisfy(line -> assertThat(output)
                        .contains(line.replace("2025-11-25", revision).split("…", -1)));
    }

    private JsonNode report() throws IOException {
        return new ObjectMapper().readTree(folder.resolve("report.json").toFile());
    }
}
