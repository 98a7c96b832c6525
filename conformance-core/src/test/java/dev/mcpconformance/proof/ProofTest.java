package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.Fault;
import dev.mcpconformance.fixtures.reference.Faults;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Coverage;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Each check is proved by a fault, and each fault draws exactly the problems that its proof names. */
@Execution(ExecutionMode.CONCURRENT)
@Order(0)
class ProofTest {

    private static final Pattern POINTS_AT_A_MEMBER =
            Pattern.compile("cause +/(result|params|inputSchema)\\S*/(?<member>[a-zA-Z]+) (?!is missing)");
    private static final Pattern POINTS_AT_A_CHECK = Pattern.compile("It met what (\\S+) reports");
    private static final Set<String> SEEN_BROKEN = ConcurrentHashMap.newKeySet();
    private static final AtomicInteger PROVED = new AtomicInteger();

    static Stream<Proof> proofs() {
        List<Proof> light = Stream.of(
                        InputProofs.ALL, ShapeProofs.ALL, ToolProofs.ALL, FeatureProofs.ALL, ClientProofs.ALL)
                .flatMap(List::stream)
                .map(Proof::withoutLoad)
                .toList();
        // Those that wait longest come first, so that none is left to wait alone at the end.
        return Stream.of(
                        OutageProofs.ALL,
                        CauseProofs.ALL,
                        IdProofs.ALL,
                        ReplyProofs.ALL,
                        InteractionProofs.ALL,
                        FrameProofs.ALL,
                        HttpProofs.ALL,
                        light,
                        AuthProofs.ALL,
                        HostProofs.ALL)
                .flatMap(List::stream);
    }

    @TestFactory
    @Execution(ExecutionMode.SAME_THREAD)
    Stream<DynamicTest> faultIsNamed() {
        return SideBySide.of(proofs().toList(), 10, ProofTest::assertIsNamed);
    }

    private static void assertIsNamed(Proof proof) {
        RunResults run = proof.run();

        assertThat(Reference.problems(run))
                .as("PROOF %s%n%s%n", proof, run)
                .anyMatch(
                        result -> result.check().equals(proof.check())
                                && result.verdict() == proof.verdict()
                                && result.isAdvice() == proof.isAdvice()
                                && result.message().contains(proof.says()),
                        "says " + proof.says());
        assertThat(Reference.summary(run))
                .as("PROOF %s%n%s%n", proof, run)
                .containsExactlyInAnyOrderElementsOf(proof.problems());
        Citations.assertOfEachFailure(run);
        Reference.problems(run).forEach(ProofTest::assertShowsWhatItPointsAt);
        assertEachSkipPointsAtAProblem(run);
        SEEN_BROKEN.addAll(Citations.brokenMusts(run));
        PROVED.incrementAndGet();
    }

    private static void assertShowsWhatItPointsAt(CheckResult problem) {
        Matcher cause = POINTS_AT_A_MEMBER.matcher(problem.message());
        if (cause.find()) {
            assertThat(problem.message().substring(0, cause.start())).contains('"' + cause.group("member") + "\":");
        }
    }

    private static void assertEachSkipPointsAtAProblem(RunResults run) {
        assertThat(run.results().stream()
                        .filter(result -> result.verdict() == Verdict.SKIP)
                        .flatMap(skip ->
                                POINTS_AT_A_CHECK.matcher(skip.message()).results())
                        .map(found -> found.group(1)))
                .isSubsetOf(
                        Reference.problems(run).stream().map(CheckResult::check).toList());
    }

    /** The summary calls a MUST judged if a check names it, so some fault must be seen to break it. */
    @AfterAll
    static void everyMustThatCountsAsJudgedWasSeenBroken() {
        if (PROVED.get() == proofs().count()) {
            assertThat(Coverage.all())
                    .filteredOn(line ->
                            line.requirement().isMust() && !line.checks().isEmpty())
                    .map(line -> line.requirement().key())
                    .isSubsetOf(SEEN_BROKEN);
        }
    }

    @Test
    void checkThatCanFailHasAMustInEachOfItsRevisions() {
        Citations.assertOfEachRevision(proofs().filter(proof -> proof.verdict() == Verdict.FAIL)
                .map(Proof::check)
                .distinct());
    }

    @Test
    void everyCheckAndRuleHasAProof() {
        assertThat(Catalogue.selectable())
                .extracting(CheckInfo::id)
                .doesNotHaveDuplicates()
                .isSubsetOf(proofs().map(Proof::check).toList());
    }

    @Test
    void everyFaultIsUsed() {
        assertThat(Stream.concat(Faults.all().stream(), Faults.httpOnly().stream()))
                .extracting(Fault::name)
                .doesNotHaveDuplicates()
                .isSubsetOf(proofs().map(Proof::fault).toList());
    }
}
