package dev.mcpconformance.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Fault;
import dev.mcpconformance.internal.result.Key;
import dev.mcpconformance.internal.result.Reach;
import dev.mcpconformance.internal.result.Reproduced;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Revision;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupingTest {
    @Test
    void warningIsNotLostAmongTheAdviceOfOtherTools() {
        assertThat(grouped(20, 1))
                .filteredOn(result -> !result.isAdvice())
                .singleElement()
                .extracting(Result::label)
                .isEqualTo("hosts.tool-name (refused0)");
    }

    @Test
    void warningsAndAdviceOfManyToolsAreTwoResultsWithTwoNames() {
        assertThat(grouped(20, 5))
                .extracting(Result::label)
                .containsExactlyInAnyOrder("hosts.tool-name", "hosts.tool-name (20 more, advice)");
    }

    private static List<Result> grouped(int rewritten, int refused) {
        return Grouping.apply(Stream.concat(
                        IntStream.range(0, rewritten).mapToObj(index -> warning("rewritten" + index, true)),
                        IntStream.range(0, refused).mapToObj(index -> warning("refused" + index, false)))
                .toList());
    }

    private static Result warning(String tool, boolean isAdvice) {
        return new Result(
                Catalogue.find("hosts.tool-name").orElseThrow(),
                Revision.V2025_11_25,
                "stdio",
                Verdict.WARN,
                "",
                tool,
                List.of(),
                "cause",
                List.of(),
                "",
                Duration.ZERO,
                Optional.empty(),
                new Fault(
                        new Key(Symptom.OTHER, "", "", tool), isAdvice, Reproduced.NOT_TRIED, List.of(), "", List.of()),
                Reach.PARTIAL);
    }
}
