package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What keeps a run short, counted and not timed. */
@Execution(ExecutionMode.CONCURRENT)
class EconomyTest {
    /** A slow tool would add a start, to cancel a call whose id is 0. */
    private static final ConformanceOptions NO_SLOW_TOOL =
            ConformanceOptions.defaults().noAutoTools().tool("echo");

    @Test
    void serverOfOneEraIsStartedAtMostThreeTimes() {
        assertThat(starts("--variant", "older-era-only")).isLessThanOrEqualTo(3);
    }

    @Test
    void serverOfBothErasIsStartedAtMostSevenTimes() {
        assertThat(starts()).isLessThanOrEqualTo(7);
    }

    @Test
    void openingThatIsRefusedAsARepeatGetsAStartOfItsOwn() {
        assertThat(starts("--variant", "older-era-only", "--variant", "initialize-once"))
                .isBetween(5, 15);
    }

    /** Also holds that the shortcuts leave every check of an opening judged. */
    private static int starts(String... arguments) {
        AtomicInteger starts = new AtomicInteger();
        RunResults run = Conformance.run(
                ServerUnderTest.streams((in, out) -> {
                    starts.incrementAndGet();
                    ReferenceServer.of(arguments).serve(in, out);
                }),
                NO_SLOW_TOOL);
        assertThat(Reference.problems(run)).isEmpty();
        assertThat(List.of("id.opening-string", "stdio.byte-order-mark", "version.older-client", "version.echo"))
                .allMatch(check -> Reference.result(run, check).verdict() == Verdict.PASS);
        return starts.get();
    }
}
