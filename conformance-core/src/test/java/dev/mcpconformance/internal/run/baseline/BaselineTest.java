package dev.mcpconformance.internal.run.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Fault;
import dev.mcpconformance.internal.result.Key;
import dev.mcpconformance.internal.result.Reach;
import dev.mcpconformance.internal.result.Reproduced;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.proof.Reference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BaselineTest {
    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void nameTheFile() {
        file = folder.resolve("baseline.txt");
    }

    @Test
    void writtenFailureIsKnownWithAnotherSeedUntilItIsFixed() {
        ConformanceOptions options = Reference.OPTIONS.revisions("2025-11-25").only("id.string-of-digits", "id.zero");
        String[] faulty = {"--fault", "digits-coerced"};

        assertThat(Reference.run(options.seed(1).writeBaseline(file), faulty).passed())
                .isTrue();

        RunResults known = Reference.run(options.seed(2).baseline(file), faulty);
        assertThat(known.passed()).isTrue();
        assertThat(Reference.result(known, "id.string-of-digits").message()).startsWith("KNOWN id.string-of-digits");

        RunResults fixed = Reference.run(options.baseline(file));
        assertThat(fixed.passed()).isFalse();
        assertThat(Reference.result(fixed, "id.string-of-digits").verdict()).isEqualTo(Verdict.PASS);
        assertThat(Reference.result(fixed, "lifecycle.baseline").message())
                .contains("now passes", "Delete line 5 of " + file);
    }

    @Test
    void faultOfManyToolsIsListedForEachSoThatTheNextOneFails() throws IOException {
        ConformanceOptions options = Reference.OPTIONS.revisions("2025-11-25").only("tools.schema-object");
        Reference.run(options.writeBaseline(file), "--fault", "input-schema-no-type");
        Files.write(
                file,
                Files.readAllLines(file).stream()
                        .filter(line -> !line.endsWith("\"add\""))
                        .toList());

        RunResults run = Reference.run(options.baseline(file), "--fault", "input-schema-no-type");

        assertThat(run.results())
                .filteredOn(result -> result.verdict() == Verdict.KNOWN)
                .hasSize(4);
        assertThat(run.results())
                .filteredOn(result -> result.verdict() == Verdict.FAIL)
                .map(CheckResult::subject)
                .containsExactly(Optional.of("add"));
    }

    @Test
    void entryExcusesOnlyItsOwnSubjectRevisionAndTransport() throws IOException {
        Files.writeString(
                file, "id.zero 2025-11-25 stdio \"a # b\"\nid.zero 2025-06-18 stdio\nid.zero 2025-11-25 http\n");

        assertThat(verdicts(result(Verdict.FAIL, "a # b"), result(Verdict.FAIL, "A # b"), result(Verdict.FAIL, null)))
                .containsExactly(Verdict.KNOWN, Verdict.FAIL, Verdict.FAIL);
    }

    @ParameterizedTest
    @CsvSource({
        "'', PASS, 1",
        "flaky, PASS, 0",
        "flaky, FAIL, 0",
        "'', SKIP, 0",
        "'', WARN, 0",
        "'', ERROR, 2",
        "flaky, ERROR, 2"
    })
    void exitStatusOfAListedCheck(String mark, Verdict verdict, int status) throws IOException {
        Files.writeString(file, "id.zero 2025-11-25 stdio " + mark);

        assertThat(reading().applyTo(run(result(verdict, null))).exitStatus()).isEqualTo(status);
    }

    @Test
    void fixedSubjectIsNoticedWhileAnotherStillFails() throws IOException {
        Files.writeString(file, "id.zero 2025-11-25 stdio \"a\"\nid.zero 2025-11-25 stdio \"b\"");

        assertThat(reading().applyTo(run(result(Verdict.FAIL, "a"))).results())
                .extracting(Result::label)
                .containsExactly("id.zero (a)", "lifecycle.baseline (id.zero b)");
    }

    @Test
    void rewritingSortsAndKeepsCommentsAndWhatWasNotRun() throws IOException {
        Files.writeString(file, """
                # Ours.
                format 1
                # Not run today.
                stdio.stdout-clean 2025-11-25 stdio   # The banner.
                # Fixed by now.
                id.zero 2025-11-25 stdio "gone"
                id.zero 2025-11-25 stdio "sometimes" flaky
                # The end.
                """);

        writing().applyTo(run(result(Verdict.FAIL, "new \"one\"\n\uD800")));

        String expected = """
                # Ours.
                format 1

                id.zero 2025-11-25 stdio "new \\"one\\"\\n\\ud800"
                id.zero 2025-11-25 stdio "sometimes" flaky
                # Not run today.
                stdio.stdout-clean 2025-11-25 stdio  # The banner.

                # Fixed by now.
                # The end.
                """;
        assertThat(Files.readString(file)).isEqualTo(expected);
        assertThat(writing()
                        .applyTo(run(result(Verdict.FAIL, "new \"one\"\n\uD800")))
                        .exitStatus())
                .isZero();
        assertThat(Files.readString(file)).isEqualTo(expected);
    }

    @Test
    void fileSavedOnWindowsWorksAndKeepsItsLineEndings() throws IOException {
        Files.writeString(file, "\uFEFFFormat 1\r\n\r\n\tID.Zero\t2025-11-25  STDIO \r\n");

        assertThat(verdicts(result(Verdict.FAIL, null))).containsExactly(Verdict.KNOWN);
        writing().applyTo(run(result(Verdict.FAIL, null)));
        assertThat(Files.readString(file)).endsWith("format 1\r\n\r\nid.zero 2025-11-25 stdio\r\n");
    }

    @Test
    void entryStillMatchesASubjectThatIsNowMasked() throws IOException {
        Files.writeString(file, "id.zero 2025-11-25 stdio \"db://me:hunter2@host/a\"");

        assertThat(verdicts(result(Verdict.FAIL, "db://***@host/a"), result(Verdict.FAIL, "db://***@host/b")))
                .containsExactly(Verdict.KNOWN, Verdict.FAIL);
    }

    @Test
    void baselineThatCannotBeWrittenIsAnErrorBesideTheResults() throws IOException {
        file = Files.createFile(folder.resolve("in-the-way")).resolve("baseline.txt");

        assertThat(writing().applyTo(run(result(Verdict.FAIL, null))).results())
                .extracting(Result::label, Result::verdict)
                .containsExactly(tuple("id.zero", Verdict.FAIL), tuple("lifecycle.reports", Verdict.ERROR));
    }

    @Test
    void runWithAnErrorWritesNothing() {
        RunResult run = writing().applyTo(run(result(Verdict.ERROR, null), result(Verdict.FAIL, "a")));

        assertThat(file).doesNotExist();
        assertThat(run.notes()).singleElement().asString().contains("was not written");
    }

    @Test
    void anotherFileStillJudgesTheRunWhileOneIsWritten() throws IOException {
        Files.writeString(file, "stdio.stdout-clean 2025-11-25 stdio");
        Path next = folder.resolve("next.txt");

        RunResult run = new Baselines(Optional.of(file), Optional.of(next)).applyTo(run(result(Verdict.FAIL, null)));

        assertThat(run.exitStatus()).isEqualTo(1);
        assertThat(next).content().contains("id.zero", "stdio.stdout-clean");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id.nonesuch 2025-11-25 stdio     | There is no check 'id.nonesuch'
            id.zero 2025-11-26 stdio         | '2025-11-26' is not a revision
            id.zero 2025-11-25 flaky         | 'flaky' is not a transport
            id.zero                          | Expected a check, a revision and a transport
            id.zero 2025-11-25 stdio echo    | Expected a check, a revision and a transport
            id.zero 2025-11-25 stdio "a\\q"  | The subject is not a JSON string
            format 2                         | This version of the kit reads format 1, not 2
            """)
    void badLineIsRefusedByNumberAndLeftAsItIs(String line, String says) throws IOException {
        Files.writeString(file, "# One.\n\n" + line);

        assertThatIllegalArgumentException()
                .isThrownBy(writing()::requireUsable)
                .withMessageStartingWith(file + ", line 3: " + says);
        assertThat(file).content().endsWith(line);
    }

    @Test
    void missingOrUnreadableFileIsNamed() throws IOException {
        assertThatIllegalArgumentException()
                .isThrownBy(reading()::requireUsable)
                .withMessageContaining("--write-baseline makes one");
        Files.writeString(file, "format 1", java.nio.charset.StandardCharsets.UTF_16);
        assertThatIllegalArgumentException()
                .isThrownBy(reading()::requireUsable)
                .withMessageContaining("Save it as UTF-8");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ConformanceOptions.defaults().baseline(file).json(file))
                .withMessageContaining("would replace the baseline");
    }

    private Baselines reading() {
        return new Baselines(Optional.of(file), Optional.empty());
    }

    private Baselines writing() {
        return new Baselines(Optional.empty(), Optional.of(file));
    }

    private List<Verdict> verdicts(Result... results) {
        return reading().applyTo(run(results)).results().stream()
                .map(Result::verdict)
                .toList();
    }

    private static RunResult run(Result... results) {
        return new RunResult(
                new RunResult.Server("server", "stdio", "", "", List.of()),
                1,
                List.of(results),
                List.of(),
                Instant.EPOCH,
                Duration.ZERO);
    }

    private static Result result(Verdict verdict, String subject) {
        return new Result(
                Catalogue.find("id.zero").orElseThrow(),
                Revision.V2025_11_25,
                "stdio",
                verdict,
                "",
                subject,
                List.of(),
                "",
                List.of(),
                "",
                Duration.ZERO,
                Optional.empty(),
                new Fault(new Key(Symptom.OTHER, "", "", subject), false, Reproduced.ALWAYS, List.of(), "", List.of()),
                new Reach(true, Set.of(), Set.of()));
    }
}
