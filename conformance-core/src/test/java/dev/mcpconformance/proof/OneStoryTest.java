package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault that shows everywhere is told once and by its own name, and the rest of the server is still judged. */
@Execution(ExecutionMode.CONCURRENT)
class OneStoryTest {
    private static final ConformanceOptions ONE_REVISION = Reference.OPTIONS.revisions("2025-11-25");

    @ParameterizedTest
    @ValueSource(strings = {"id-always-null", "id-counter", "error-id-dropped"})
    void nothingButIdsIsBlamed(String fault) {
        RunResults run = Reference.run(ONE_REVISION, "--fault", fault);

        assertThat(Reference.problems(run))
                .isNotEmpty()
                .allMatch(result -> result.check().matches("id\\..*|error\\..*"), "about ids");
    }

    @Test
    void laggingIdIsNotTakenForTheEndOfASubscription() {
        RunResults run = Reference.run(
                Reference.OPTIONS.revisions("2026-07-28").only("id.integer", "subscription.*"),
                "--fault",
                "id-previous");

        assertThat(Reference.problems(run)).extracting(CheckResult::check).containsExactly("id.integer");
    }

    @Test
    void replyThatARaceLostIsNotBlamedOnItsId() {
        RunResults run = Reference.run(
                ONE_REVISION.only("id.negative", "concurrency.tool-calls"), "--fault", "replies-lost-in-a-race");

        assertThat(Reference.problems(run)).extracting(CheckResult::check).containsExactly("concurrency.tool-calls");
        assertThat(Reference.result(run, "id.negative").message())
                .contains("It met what concurrency.tool-calls reports");
    }

    @Test
    void fenceDoesNotCostALargeIdItsReply() {
        RunResults run =
                Reference.run(ONE_REVISION.noAutoTools().only("id.beyond-2-53"), "--fault", "newest-request-wins");

        assertThat(Reference.result(run, "id.beyond-2-53").verdict())
                .as("%s", run)
                .isEqualTo(Verdict.PASS);
    }

    @Test
    void slowCallThatABurstLostIsToldOnce() {
        // Every check feeds response.missing, so only a skip keeps one from running.
        String[] others = Catalogue.selectable().stream()
                .map(CheckInfo::id)
                .filter(id -> !Set.of("concurrency.slow-then-quick", "response.missing")
                        .contains(id))
                .toArray(String[]::new);

        RunResults run =
                Reference.run(ONE_REVISION.noAutoTools().slowTool("sleep").skip(others), "--fault", "dies-on-overlap");

        assertThat(Reference.problems(run))
                .extracting(CheckResult::check)
                .containsExactly("concurrency.slow-then-quick");
    }

    @Test
    void crashAmongSeveralIdsIsNotBlamedOnOneThatWorksAlone() {
        RunResults run = Conformance.run(
                faultyOnce("string-id-crash"), ONE_REVISION.only("notification.in-burst", "id.mixed-case"));

        assertThat(Reference.problems(run))
                .singleElement()
                .matches(result -> result.message().contains("so its id is not the cause"));
    }

    @ParameterizedTest
    @CsvSource({"string-id-crash, id.string", "empty-params-crash, message.empty-params"})
    void crashOfARacyServerIsBlamedOnARequestOnlyIfItRepeats(String crash, String check) {
        ConformanceOptions options = ONE_REVISION.only("notification.in-burst", check);

        RunResults once = Conformance.run(faultyOnce(crash, "--fault", "replies-lost-in-a-race"), options);
        RunResults always = Reference.run(options, "--fault", crash, "--fault", "replies-lost-in-a-race");

        assertThat(Reference.problems(once)).extracting(CheckResult::check).containsExactly("notification.in-burst");
        assertThat(Reference.problems(always))
                .extracting(CheckResult::check)
                .containsExactlyInAnyOrder("notification.in-burst", check);
    }

    @Test
    void crashesOnDifferentOddInputAreEachToldThoughEachIsFirstInItsSession() {
        String[] checks = {"message.empty-params", "id.null", "error.not-json"};

        RunResults run = Reference.run(
                ONE_REVISION.only(checks),
                "--fault",
                "empty-params-crash",
                "--fault",
                "null-id-crash",
                "--fault",
                "parse-error-crash");

        assertThat(Reference.problems(run)).extracting(CheckResult::check).containsExactlyInAnyOrder(checks);
    }

    @Test
    void crashInEveryBurstIsToldOnce() {
        RunResults run = Reference.run(
                ONE_REVISION.only("notification.in-burst", "concurrency.tool-calls"), "--fault", "dies-on-overlap");

        assertThat(Reference.problems(run)).extracting(CheckResult::check).containsExactly("concurrency.tool-calls");
    }

    @Test
    void ignoredIdIsStillBlamedBesideARace() {
        RunResults run = Reference.run(
                ONE_REVISION.only("id.zero", "concurrency.tool-calls"),
                "--fault",
                "replies-lost-in-a-race",
                "--fault",
                "zero-id-ignored");

        assertThat(Reference.problems(run))
                .extracting(CheckResult::check)
                .containsExactlyInAnyOrder("id.zero", "concurrency.tool-calls");
    }

    @Test
    void burstsGoOnWithoutATypeOfIdThatIsIgnored() {
        RunResults run = Reference.run(
                ONE_REVISION.only("id.string", "id.uuid", "concurrency.one-write"), "--fault", "string-id-ignored");

        assertThat(Reference.result(run, "id.string").verdict()).isEqualTo(Verdict.FAIL);
        assertThat(Reference.result(run, "id.uuid").message()).contains("did not answer requests with string ids");
        assertThat(Reference.result(run, "concurrency.one-write").verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void idInSharedStateIsToldOnceForBothTypes() {
        RunResults run = Reference.run(
                TransportKind.HTTP, ONE_REVISION.only("concurrency.tool-calls", "id.echo"), "--fault", "shared-id");

        assertThat(Reference.problems(run)).extracting(CheckResult::check).containsExactly("concurrency.tool-calls");
    }

    @Test
    void secondFaultIsFoundBehindWrongIds() {
        RunResults run = Reference.run(
                ONE_REVISION.only("id.integer", "tools.structured-conforms"),
                "--fault",
                "integer-id-stringified",
                "--fault",
                "structured-missing");

        assertThat(Reference.problems(run))
                .extracting(CheckResult::check)
                .containsExactly("id.integer", "tools.structured-conforms");
    }

    /** Has the fault until it is started again. */
    private static ServerUnderTest faultyOnce(String fault, String... lasting) {
        String[] atFirst =
                Stream.concat(Stream.of("--fault", fault), Stream.of(lasting)).toArray(String[]::new);
        AtomicBoolean started = new AtomicBoolean();
        return ServerUnderTest.streams((in, out) ->
                ReferenceServer.of(started.getAndSet(true) ? lasting : atFirst).serve(in, out));
    }
}
