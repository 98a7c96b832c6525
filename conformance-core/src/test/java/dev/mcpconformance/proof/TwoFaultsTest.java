package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** An entry of a baseline excuses one fault, and hides no other. */
class TwoFaultsTest {
    /** None of these includes another. */
    static final List<String> FAULTS = List.of(
            "integer-id-stringified",
            "null-id-on-prompts-get",
            "digits-coerced",
            "id-lowercased",
            "unknown-tool-falsy-id",
            "opening-id-int32",
            "jsonrpc-missing-on-prompts-get",
            "banner",
            "log-line",
            "initialized-answered",
            "unknown-notification-answered",
            "reply-twice",
            "structured-missing",
            "empty-params-crash");

    private static final ConformanceOptions OPTIONS =
            Reference.OPTIONS.revisions("2025-11-25").skip("concurrency.*", "stdio.huge-request");

    @Property(tries = 1, seed = "12", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void secondFaultFailsWhileTheFirstIsExcused(@ForAll("pairs") List<List<String>> pairs) {
        Reference.eachAtOnce(pairs, TwoFaultsTest::assertSecondFails);
    }

    static void assertSecondFails(List<String> pair) throws IOException {
        Path baseline = Reference.scratchFile();
        Reference.run(OPTIONS.writeBaseline(baseline), "--fault", pair.get(0));

        RunResults both = Reference.run(OPTIONS.baseline(baseline), "--fault", pair.get(0), "--fault", pair.get(1));

        assertThat(both.results())
                .as("%s", both)
                .anyMatch(result ->
                        result.verdict() == Verdict.FAIL && !result.check().equals("lifecycle.baseline"));
    }

    @Provide
    Arbitrary<List<List<String>>> pairs() {
        return Arbitraries.of(FAULTS).list().ofSize(2).uniqueElements().list().ofSize(10);
    }
}
