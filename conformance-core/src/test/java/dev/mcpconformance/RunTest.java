package dev.mcpconformance;

import static dev.mcpconformance.proof.Reference.OPTIONS;
import static dev.mcpconformance.proof.Reference.problems;
import static dev.mcpconformance.proof.Reference.result;
import static dev.mcpconformance.proof.Reference.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the options do, and what a run says when it cannot be made. */
@Execution(ExecutionMode.CONCURRENT)
class RunTest {
    private static final ConformanceOptions ONE_CHECK = OPTIONS.only("id.zero");
    private static final ConformanceOptions ONE_REVISION = OPTIONS.revisions("2025-11-25");

    @Test
    void defaultIsTheNewestRevisionOfEachEra() {
        assertThat(run(ONE_CHECK).results())
                .extracting(CheckResult::revision)
                .containsExactly("2025-11-25", "2026-07-28");
    }

    @Test
    void allMeansEachRevisionThatTheServerSpeaks() {
        RunResults run = run(ONE_CHECK.revisions("all"), "--revision", "2024-11-05", "--revision", "2025-06-18");

        assertThat(run.results()).extracting(CheckResult::revision).containsExactly("2025-06-18", "2024-11-05");
    }

    @Test
    void olderServerThatRefusesNewerOffersIsStillTested() {
        RunResults run = run(ONE_CHECK, "--revision", "2025-03-26", "--fault", "version-refused");

        assertThat(result(run, "id.zero").revision()).isEqualTo("2025-03-26");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-03-26", "2026-07-28"})
    void namedRevisionThatTheServerLacksIsAnError(String revision) {
        assertOneError(run(ONE_CHECK.revisions(revision), "--revision", "2025-11-25"), "does not speak " + revision);
    }

    @Test
    void runThatJudgesNothingIsAnError() {
        assertOneError(run(OPTIONS.only("discover.result"), "--revision", "2025-11-25"), "Nothing was judged");
    }

    @Test
    void missingToolIsAnError() {
        assertOneError(
                run(ONE_REVISION.only("tools.call").tool("ecko"), "--revision", "2025-11-25"),
                "no tool named \"ecko\". It lists: echo");
    }

    @Test
    void toolThatNeverSucceedsIsAnError() {
        assertOneError(run(ONE_REVISION.only("tools.call").tool("add", "{\"a\":\"x\"}")), "\"add\" did not succeed");
    }

    @Test
    void summarySaysWhatWentUntestedWithoutATool() {
        assertThat(run(ONE_REVISION.only("concurrency.tool-calls"), "--variant", "no-safe-tools")
                        .toString())
                .contains("It does not declare readOnlyHint", "5 tools had no call that succeeded. --write-calls")
                .endsWith("Passed: 1 check, 0 of 5 tools called.\n")
                .doesNotContain("--tool", "--explore");
    }

    @Test
    void serverThatExitsIsOneErrorWithItsOutput() {
        RunResults run = Conformance.run(
                ServerUnderTest.mainClass(ReferenceServer.class, "--no-such-flag"), ConformanceOptions.defaults());

        assertOneError(run, "exited with status 2");
        assertThat(run.toString()).contains("Unknown option: --no-such-flag");
    }

    @Test
    void silentServerIsOneError() {
        ServerUnderTest silent = ServerUnderTest.streams((in, out) -> in.transferTo(OutputStream.nullOutputStream()));

        assertOneError(
                Conformance.run(silent, OPTIONS.startupTimeout(Duration.ofSeconds(1))), "sent no JSON-RPC message");
    }

    @Test
    void crashShowsTheExitStatusAndTheEndOfStderrWithoutSecrets() {
        ServerUnderTest server = ServerUnderTest.mainClass(
                        ReferenceServer.class, "--variant", "env-tool", "--fault", "unknown-notification-crash")
                .withEnvironment("A_TOKEN", "no handler for");

        RunResults run = Conformance.run(
                server, ConformanceOptions.defaults().revisions("2025-11-25").only("notification.unknown"));

        assertThat(result(run, "notification.unknown").message())
                .contains("exited with status 3", "fatal: *** a notification");
    }

    @Test
    void strictTurnsAWarningIntoAFailure() {
        ConformanceOptions options = ONE_REVISION.only("tools.unknown");

        assertThat(run(options, "--fault", "unknown-tool-is-error").passed()).isTrue();
        assertThat(run(options.strict(), "--fault", "unknown-tool-is-error").passed())
                .isFalse();
    }

    @Test
    void seedRepeatsTheIds() {
        ConformanceOptions options = ONE_REVISION.only("id.random");

        assertThat(tokenIds(options.seed(1)))
                .isNotEmpty()
                .isEqualTo(tokenIds(options.seed(1)))
                .doesNotContainAnyElementsOf(tokenIds(options.seed(2)));
    }

    @Test
    void toolThatIsNotDeclaredSafeIsNeverCalled() {
        assertThat(sent(ONE_REVISION)).contains("\"name\":\"echo\"").doesNotContain("\"name\":\"erase\"");
        assertThat(sent(ONE_REVISION.noAutoTools())).doesNotContain("\"name\":\"echo\"");
    }

    @Test
    void capOnRequestsInFlightIsKept() {
        ConformanceOptions bursts = ONE_REVISION.only("concurrency.tool-calls").maxShrinks(0);

        assertThat(run(bursts.maxInFlight(4), "--fault", "burst-first-line-only")
                        .toString())
                .contains("With 4 messages in flight together");
    }

    @Test
    void skippedCheckIsNotReported() {
        assertThat(run(ONE_REVISION.only("id.around-*").skip("*-53", "*-63")).results())
                .extracting(CheckResult::check)
                .containsExactly("id.around-2-31", "id.around-2-32");
    }

    @Test
    void slowStarterIsListenedToForLong() {
        RunResults run = run(
                ConformanceOptions.defaults().revisions("2025-11-25").only("notification.unknown"),
                "--variant",
                "slow-start",
                "--fault",
                "notification-answered-late");

        assertThat(result(run, "notification.unknown").verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void serverRunsInItsDirectoryAndTheXmlIsWritten(@TempDir Path folder) throws IOException {
        Path xml = folder.resolve("report.xml");
        Files.writeString(
                folder.resolve("Server.java"),
                "class Server { public static void main(String[] a) { System.err.println(\"found it\"); } }");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

        Conformance.run(
                ServerUnderTest.command(java, "Server.java").withWorkingDirectory(folder),
                ConformanceOptions.defaults().revisions("2025-11-25").junitXml(xml));

        assertThat(xml).content(UTF_8).contains("<error", "found it");
    }

    @Test
    void badOptionIsRefusedWhereItIsGiven() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> OPTIONS.only("id"))
                .withMessageContaining("'id.*'");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> OPTIONS.revisions("2025"))
                .withMessageContaining("2025-11-25");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> OPTIONS.tool("echo", "{text:1}"))
                .withMessageContaining("not a JSON object");
    }

    private static void assertOneError(RunResults run, String says) {
        assertThat(problems(run)).singleElement().satisfies(error -> {
            assertThat(error.verdict()).isEqualTo(Verdict.ERROR);
            assertThat(error.message()).contains(says);
        });
    }

    /** The first random ids of a run. How many follow depends on which answers were quick. */
    private static List<String> tokenIds(ConformanceOptions options) {
        return Pattern.compile("\"id\":\"(aZ5\\w+)\"")
                .matcher(sent(options))
                .results()
                .map(id -> id.group(1))
                .limit(2)
                .toList();
    }

    /** All that the kit writes to the reference server in a run. */
    private static String sent(ConformanceOptions options) {
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        Conformance.run(
                ServerUnderTest.streams((in, out) -> ReferenceServer.of()
                        .serve(
                                new FilterInputStream(in) {
                                    @Override
                                    public int read(byte[] into, int offset, int length) throws IOException {
                                        int count = super.read(into, offset, length);
                                        copy.write(into, offset, Math.max(0, count));
                                        return count;
                                    }
                                },
                                out)),
                options);
        return copy.toString(UTF_8);
    }
}
