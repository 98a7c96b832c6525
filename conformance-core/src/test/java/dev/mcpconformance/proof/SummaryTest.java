package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import org.junit.jupiter.api.Test;

/** What a run says of its own coverage, and of a fault in many tools. */
class SummaryTest {
    private static final ConformanceOptions OPTIONS = Reference.OPTIONS.revisions("2025-11-25");

    @Test
    void countsTheMustsThatWereJudgedAndBroken() {
        RunResults run = Reference.run(
                OPTIONS.only("ping.reply", "version.echo", "prompts.unknown-name"), "--fault", "ping-not-found");

        assertThat(run.toString()).containsPattern("MUSTs: \\d+ apply, 2 judged, \\d+ skipped, 1 broken");
    }

    @Test
    void faultInEveryToolIsOneFailureThatListsThem() {
        RunResults run = Reference.run(OPTIONS.only("tools.schema-object"), "--fault", "input-schema-no-type");

        assertThat(Reference.problems(run))
                .singleElement()
                .satisfies(failure -> assertThat(failure.message()).contains("echo, add, count, sleep, erase"));
    }

    @Test
    void faultInOneToolNamesIt() {
        RunResults run = Reference.run(OPTIONS.only("jsonschema.valid"), "--fault", "schema-invalid");

        assertThat(Reference.result(run, "jsonschema.valid").message()).startsWith("FAIL jsonschema.valid (erase)");
    }
}
