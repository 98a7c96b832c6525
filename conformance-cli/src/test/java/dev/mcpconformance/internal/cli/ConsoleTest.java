package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Fault;
import dev.mcpconformance.internal.result.Key;
import dev.mcpconformance.internal.result.Reach;
import dev.mcpconformance.internal.result.Reproduced;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.ToolReach;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Revision;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
                        "\r\033[KServer: ",
                        "\033[1;31mFAIL\033[0m id.string-of-digits");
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

        assertThat(lines.subList(lines.indexOf("Fix first:"), lines.size()))
                .hasSizeLessThan(20)
                .contains("  and 32 more")
                .last()
                .asString()
                .isEqualTo("Failed: 40 of 40 checks, 0 of 0 tools called.");
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "0, 9", "1, 14", "2, 300", "3, 300", "8, 40", "60, 40"})
    void runThatPassesFitsAScreenAndNamesEachWarning(int warnings, int tools) {
        List<CheckInfo> checks = Catalogue.selectable();
        RunResult run = run(
                Stream.of(
                                checks.stream().limit(warnings).map(check -> problem(check, Verdict.WARN, false)),
                                checks.stream().skip(100).limit(15).map(check -> problem(check, Verdict.WARN, true)),
                                checks.stream().skip(120).limit(25).map(check -> problem(check, Verdict.KNOWN, false)),
                                checks.stream().skip(150).map(check -> skip(check, Skip.Reason.NOT_ALLOWED)))
                        .flatMap(results -> results)
                        .toList(),
                tools);

        new ConsoleReport(terminal(false, Map.of()), false).print(run);

        int progress = 2;
        assertThat(out.toString().lines()).hasSizeLessThanOrEqualTo(30 - progress);
        assertThat(checks.subList(0, warnings))
                .allMatch(check ->
                        out.toString().lines().anyMatch(line -> line.startsWith("WARN") && line.contains(check.id())));
        assertThat(out.toString().contains("evidence of " + checks.get(0).id()))
                .isEqualTo(warnings > 0 && warnings <= 3);
    }

    @Test
    void adviceIsOneLineOfIdsUnlessTheRunIsVerbose() {
        RunResult run = run(
                List.of(
                        problem(check("id.null"), Verdict.WARN, true),
                        problem(check("error.batch"), Verdict.WARN, true)),
                0);

        new ConsoleReport(terminal(false, Map.of()), false).print(run);
        new GitHubActions(terminal(false, Map.of("GITHUB_ACTIONS", "true"))).report(run);

        assertThat(out.toString().lines().filter(line -> line.contains("id.null")))
                .containsExactly(
                        "Advice: error.batch, id.null (--verbose and --html explain each)",
                        "::notice title=mcp-conformance::Advice: error.batch, id.null");
        assertThat(out.toString()).contains("0 failed, 2 with advice").doesNotContain("Fix first");

        new ConsoleReport(terminal(false, Map.of()), true).print(run);

        assertThat(out.toString()).contains("evidence of id.null", "cause of id.null");
    }

    @Test
    void adviceFailsInFullUnderStrict() {
        Invocation run = Invocation.of(
                "demo", "--strict", "--fault", "null-id-served", "--only", "id.null", "--revision", "2025-11-25");

        assertThat(run.status()).isOne();
        assertThat(run.out()).contains("FAIL id.null", "  cause  ").doesNotContain("Advice");
    }

    @Test
    void failuresComeAfterAllElseAndSkipsThatDoNotApplyAreACount() {
        List<Result> results = new ArrayList<>(List.of(
                problem(check("id.zero"), Verdict.FAIL, false),
                problem(check("tools.call"), Verdict.WARN, false),
                problem(check("id.null"), Verdict.WARN, true),
                skip(check("tools.list"), Skip.Reason.BLOCKED)));
        results.addAll(Collections.nCopies(30, skip(check("prompts.get"), Skip.Reason.NOT_APPLICABLE)));

        new ConsoleReport(terminal(false, Map.of()), false).print(run(results, 2));

        assertThat(out.toString())
                .containsSubsequence(
                        "Server:",
                        "| tool1",
                        "SKIP tools.list",
                        "Skipped: 30 not applicable, 1 blocked.",
                        "Advice:",
                        "WARN tools.call",
                        "FAIL id.zero",
                        "Failed:")
                .doesNotContain("prompts.get");
    }

    @Test
    void logSaysThatTheServerIsSlowToStart() {
        try (ConsoleProgress progress =
                new ConsoleProgress(terminal(false, Map.of()), false, () -> {}, Duration.ZERO)) {
            await().until(() -> out.toString().endsWith(System.lineSeparator()));
            progress.step(Revision.V2025_11_25, check("id.zero"), 0, 1);
        }

        assertThat(out.toString())
                .containsSubsequence("Waiting for the server", "--startup-timeout", "Testing 2025-11-25");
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

    private static CheckInfo check(String id) {
        return Catalogue.find(id).orElseThrow();
    }

    private static Result problem(CheckInfo check, Verdict verdict, boolean isAdvice) {
        return new Result(
                check,
                Revision.V2025_11_25,
                "stdio",
                verdict,
                "",
                null,
                List.of(),
                "cause of " + check.id(),
                Collections.nCopies(3, Evidence.of("received", "evidence of " + check.id())),
                "rerun",
                Duration.ZERO,
                Optional.empty(),
                new Fault(Key.NONE, isAdvice, Reproduced.ALWAYS, List.of(), "", List.of()),
                Reach.PARTIAL);
    }

    private static Result skip(CheckInfo check, Skip.Reason reason) {
        return problem(check, Verdict.SKIP, false).asSkip(new Skip(reason, "Pass --option for " + check.id()), null);
    }

    private static RunResult run(List<Result> results, int tools) {
        List<ToolReach.Row> rows = IntStream.range(0, tools)
                .mapToObj(index -> new ToolReach.Row("tool" + index, index % 3, index % 3 / 2, "note " + index % 2))
                .toList();
        return new RunResult(
                new RunResult.Server("server", "stdio", "", "", List.of(Revision.V2025_11_25)),
                1,
                results,
                List.of("A note."),
                new ToolReach(rows, Optional.of("A step.")),
                Instant.EPOCH,
                Duration.ZERO,
                List.of());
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
