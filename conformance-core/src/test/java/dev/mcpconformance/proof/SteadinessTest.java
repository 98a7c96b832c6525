package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which check reports a fault depends on neither the seed nor the timing. The other tests are the load. */
@Execution(ExecutionMode.CONCURRENT)
class SteadinessTest {
    /** {@code -Dsteadiness.whole} makes the long form, with all faults and twenty seeds. */
    private static final boolean IS_WHOLE = System.getProperty("steadiness.whole") != null;

    private static final int SEEDS = IS_WHOLE ? 20 : 2;

    static Stream<String> faults() {
        return Stream.of(
                        "ids-as-text",
                        "id-int32",
                        "string-id-crash",
                        "error-id-dropped",
                        "id-counter",
                        "null-id-on-prompts-get",
                        "every-notification-answered",
                        "reply-twice",
                        "dies-on-overlap",
                        "answers-crossed")
                .limit(IS_WHOLE ? 10 : 3);
    }

    @ParameterizedTest
    @MethodSource("faults")
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void baselineOfOneSeedFitsTheOthers(String fault, @TempDir Path folder) {
        ConformanceOptions options = Reference.OPTIONS.revisions("2025-11-25");
        Path baseline = folder.resolve("baseline.txt");
        List<String> first = names(Reference.run(options.seed(1).writeBaseline(baseline), "--fault", fault));

        assertThat(first).isNotEmpty();
        for (int seed = 2; seed <= SEEDS; seed++) {
            RunResults run = Reference.run(options.seed(seed).baseline(baseline), "--fault", fault);
            assertThat(run.passed()).as("%s", run).isTrue();
            assertThat(names(run)).as("%s", run).containsExactlyInAnyOrderElementsOf(first);
        }
    }

    private static List<String> names(RunResults run) {
        return Reference.problems(run).stream()
                .map(result -> result.check() + " " + result.subject().orElse(""))
                .toList();
    }
}
