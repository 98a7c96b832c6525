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
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** No false alarms. */
@Execution(ExecutionMode.CONCURRENT)
class CorrectServerTest {
    /** Legal, and still worth a warning. */
    private static final Set<String> WARNED = Set.of("silent-on-invalid");

    static List<Variant> variants() {
        return Variants.all();
    }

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

    @ParameterizedTest
    @MethodSource("variants")
    void oddServerPasses(Variant variant) {
        RunResults run = Reference.run(ConformanceOptions.defaults(), "--variant", variant.name());

        assertThat(Reference.problems(run))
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
