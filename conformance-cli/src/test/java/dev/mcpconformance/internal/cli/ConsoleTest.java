package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Fault;
import dev.mcpconformance.internal.result.Reach;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Revision;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleTest {
    private static final String[] ONE_FAILURE = {
        "demo", "--fault", "digits-coerced", "--only", "id.string-of-digits", "--revision", "2025-11-25"
    };
    private static final String HOSTILE = "100%\n::error::x </pre> ``` \033[2J";

    private final StringWriter out = new StringWriter();

    @Test
    void terminalGetsColourAndAProgressLineThatIsErased() {
        assertThat(Invocation.on(true, Map.of(), ONE_FAILURE).out())
                .containsSubsequence(
                        "Waiting for the server",
                        "\r\033[KTesting 2025-11-25  0%  id.string-of-digits",
                        "\r\033[K\033[1;31mFAIL\033[0m id.string-of-digits");
    }

    @Test
    void noColorAndLogsGetNoColour() {
        new ConsoleReport(terminal(true, Map.of("NO_COLOR", "1")), false).print(failing(1, "cause"));

        assertThat(out.toString()).contains("FAIL").doesNotContain("\033");
        assertThat(Invocation.of(ONE_FAILURE).out())
                .startsWith("Testing 2025-11-25")
                .doesNotContain("\033");
    }

    @Test
    void verboseShowsEveryFrame() {
        Invocation run = Invocation.of("demo", "--verbose", "--only", "id.zero", "--revision", "2025-11-25");

        assertThat(run.out())
                .containsSubsequence(
                        "  sent      {",
                        "\"method\":\"initialize\"",
                        "  received  {",
                        "notifications/initialized",
                        "RUN id.zero",
                        "\"id\":0,",
                        "PASS id.zero");
    }

    @Test
    void summaryOfManyFailuresFitsAScreen() {
        new ConsoleReport(terminal(false, Map.of()), false).print(failing(40, "cause"));

        List<String> lines = out.toString().lines().toList();
        assertThat(lines.subList(0, 2)).map(String::strip).containsExactly("2025-11-25", "id  40 failed");
        assertThat(lines.subList(lines.indexOf("Fix first:"), lines.size()))
                .hasSizeLessThan(20)
                .contains("  and 32 more")
                .last()
                .asString()
                .isEqualTo("Failed: 40 of 40 checks, 0 of 0 tools called.");
    }

    @Test
    void gitHubGetsAnnotationsAndASummaryInWhichAServersTextStaysText(@TempDir Path folder) throws IOException {
        Path summary = Files.writeString(folder.resolve("summary.md"), "Earlier.\n");

        new GitHubActions(terminal(false, Map.of("GITHUB_ACTIONS", "true", "GITHUB_STEP_SUMMARY", summary.toString())))
                .report(failing(1, HOSTILE));

        assertThat(out.toString())
                .hasLineCount(1)
                .startsWith("::error title=id.zero (0) [2025-11-25%2C stdio]::FAIL id.zero")
                .contains("%0A  cause     100%25\\u000a::error::x");
        assertThat(Files.readAllLines(summary))
                .startsWith("Earlier.")
                .contains("| id | **1 failed** |")
                .filteredOn(line -> line.contains("</pre>"))
                .hasSize(2)
                .allMatch(line -> line.startsWith("    "));
    }

    @Test
    void elsewhereThereAreNoAnnotations() {
        new GitHubActions(terminal(false, Map.of())).report(failing(1, "cause"));

        assertThat(out.toString()).isEmpty();
    }

    @Test
    void helpHasExamplesAndCompletionKnowsTheChecks() {
        assertThat(Invocation.of("--help").out()).contains("Examples:", "completion");
        assertThat(Invocation.of("run", "--help").out()).contains("Examples:", "--write-baseline", "--config");
        assertThat(Invocation.of("completion").out()).contains("--baseline", "id.string-of-digits", "2025-06-18");
    }

    private Terminal terminal(boolean interactive, Map<String, String> environment) {
        return new Terminal(new PrintWriter(out), new PrintWriter(out), interactive, environment);
    }

    private static RunResult failing(int count, String text) {
        List<Result> results = IntStream.range(0, count)
                .mapToObj(subject -> new Result(
                        Catalogue.find("id.zero").orElseThrow(),
                        Revision.V2025_11_25,
                        "stdio",
                        Verdict.FAIL,
                        "",
                        String.valueOf(subject),
                        List.of(),
                        text,
                        List.of(),
                        "",
                        Duration.ZERO,
                        Optional.empty(),
                        Fault.NONE,
                        Reach.PARTIAL))
                .toList();
        return new RunResult(
                new RunResult.Server("server", "stdio", text, "", List.of()),
                1,
                results,
                List.of(),
                Instant.EPOCH,
                Duration.ZERO);
    }
}
