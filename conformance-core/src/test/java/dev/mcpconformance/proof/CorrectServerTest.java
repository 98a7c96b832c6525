package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.Variant;
import dev.mcpconformance.fixtures.reference.Variants;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No false alarms. */
@Execution(ExecutionMode.CONCURRENT)
@Order(0)
class CorrectServerTest {
    /** Legal, and still worth a warning. */
    private static final Set<String> WARNED = Set.of("silent-on-invalid");

    @ParameterizedTest
    @EnumSource(Revision.class)
    void serverOfOneRevisionIsFoundAndPasses(Revision revision) {
        RunResults run = Reference.run(ConformanceOptions.defaults(), "--revision", revision.date());

        assertThat(Reference.problems(run)).allMatch(Reference::isAboutOlderClients);
        assertThat(run.results()).extracting(CheckResult::revision).containsOnly(revision.date());
        Skips.assertOfRevision(run, revision, TransportKind.STDIO);
    }

    @Test
    void serverOfAllRevisionsPassesInEach() {
        RunResults run = Reference.run(ConformanceOptions.defaults().revisions("all"));

        assertThat(Reference.problems(run)).isEmpty();
        assertThat(run.results().stream().map(CheckResult::revision).distinct()).hasSameSizeAs(Revision.values());
    }

    @TestFactory
    @Execution(ExecutionMode.SAME_THREAD)
    Stream<DynamicTest> oddServerPasses() {
        return SideBySide.of(Variants.all(), 4, CorrectServerTest::assertPasses);
    }

    private static void assertPasses(Variant variant) {
        RunResults run = Reference.run(ConformanceOptions.defaults(), "--variant", variant.name());

        assertThat(Reference.problems(run))
                .as(variant.name())
                .allMatch(result -> result.verdict() == Verdict.WARN && WARNED.contains(variant.name()));
        Skips.assertOfVariant(run, variant.name());
    }

    @Test
    void slowReadOfAServerThatServesOneRequestAtATimeOnlyWarns() {
        RunResults run = Reference.run(
                Reference.OPTIONS.revisions("2025-11-25").only("resources.*"), "--variant", "serial-slow-read");

        assertThat(Reference.summary(run)).as("%s", run).containsExactly("warn resources.read");
    }
}
