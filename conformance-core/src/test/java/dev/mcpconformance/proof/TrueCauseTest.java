package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.faults.IdFaults;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a fault could be put down to the wrong input, the experiments find the right one. */
@Execution(ExecutionMode.CONCURRENT)
class TrueCauseTest {
    private static final ConformanceOptions ONE_REVISION = Reference.OPTIONS.revisions("2025-11-25");

    @Test
    void laggingIdIsNotTakenForTheEndOfASubscription() {
        RunResults run = Reference.run(
                Reference.OPTIONS.revisions("2026-07-28").only("id.integer", "subscription.*"),
                "--fault",
                "id-previous");

        assertThat(Reference.problems(run)).extracting(CheckResult::check).containsExactly("id.integer");
    }

    @Test
    void replyThatWasLostOnceFailsAndIsNotBlamedOnItsId() {
        RunResults run = Conformance.run(
                faultyOnce(
                        ReferenceServer.of().with(IdFaults.onOnePath("ping", "-73"::equals, IdFaults.Damage.DROPPED))),
                ONE_REVISION.only("id.negative"));

        assertThat(Reference.problems(run))
                .singleElement()
                .matches(result -> result.check().equals("response.missing"))
                .matches(result -> result.message().contains("only sometimes"));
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
                faultyOnce(ReferenceServer.of("--fault", "string-id-crash")),
                ONE_REVISION.only("notification.in-burst", "id.mixed-case"));

        assertThat(Reference.problems(run))
                .singleElement()
                .matches(result -> result.message().contains("and not at the request"));
    }

    @ParameterizedTest
    @CsvSource({"string-id-crash, id.string", "empty-params-crash, message.empty-params"})
    void crashIsBlamedOnARequestOnlyIfItRepeats(String crash, String check) {
        RunResults once = Conformance.run(faultyOnce(ReferenceServer.of("--fault", crash)), ONE_REVISION.only(check));
        RunResults always = Reference.run(ONE_REVISION.only(check), "--fault", crash);

        assertThat(Reference.summary(once)).containsExactly("fail response.missing");
        assertThat(Reference.summary(always)).containsExactly("fail " + check);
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
    void typeOfIdThatIsIgnoredIsNotBlamedOnABurstOrOnANarrowerKind() {
        RunResults run = Reference.run(
                ONE_REVISION.only("id.string", "id.uuid", "concurrency.one-write"), "--fault", "string-id-ignored");

        assertThat(Reference.summary(run)).containsExactly("fail id.string");
        assertThat(Reference.result(run, "id.uuid").message()).contains("no reply to an id of this kind");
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

    @Test
    void replyToACancellationIsNotPutDownToTheRequestThatItNames() {
        RunResults run = Reference.run(ONE_REVISION.only("notification.cancelled"), "--fault", "cancelled-answered");

        assertThat(Reference.problems(run))
                .singleElement()
                .extracting(CheckResult::subject)
                .isEqualTo(Optional.of("notifications/cancelled"));
    }

    /** Has the fault until it is started again. */
    private static ServerUnderTest faultyOnce(ReferenceServer faulty) {
        AtomicBoolean started = new AtomicBoolean();
        return ServerUnderTest.streams(
                (in, out) -> (started.getAndSet(true) ? ReferenceServer.of() : faulty).serve(in, out));
    }
}
