package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an earlier release wrote still gates and opens. Each folder is named for the release that wrote its files. */
@Execution(ExecutionMode.CONCURRENT)
class ReleasedFilesTest {
    private static final Path FILES = Path.of("src/test/resources/released/08a3335");

    private static Invocation gate(String... faults) {
        return Invocation.of(Stream.concat(
                        Stream.of(
                                "demo",
                                "--revision",
                                "2025-11-25",
                                "--only",
                                "id.string-of-digits,id.negative,tools.schema-object",
                                "--baseline",
                                FILES.resolve("baseline.txt").toString()),
                        Stream.of(faults).flatMap(fault -> Stream.of("--fault", fault)))
                .toArray(String[]::new));
    }

    @Test
    void baselineExcusesItsFailuresAndNoOther() {
        Invocation same = gate("digits-coerced", "input-schema-no-type");
        Invocation changed = gate("negative-id-unsigned", "input-schema-no-type");

        assertThat(same.status()).as(same.out()).isZero();
        assertThat(same.out()).contains("6 known");
        assertThat(changed.status()).isEqualTo(1);
        assertThat(changed.out()).contains("FAIL id.negative", "id.string-of-digits now passes", "5 known");
    }

    @ParameterizedTest
    @CsvSource({
        "run-stdio.jsonl, 1, FAIL id.echo",
        "run-http.jsonl, 0, tools/call no_such_",
        "trace-stdio.jsonl, 1, FAIL message.jsonrpc-version"
    })
    void recordingOpensWhole(String name, int status, String says) {
        Invocation audit = Invocation.of("audit", FILES.resolve(name).toString());

        assertThat(audit.status()).as(audit.out()).isEqualTo(status);
        assertThat(audit.out()).contains(says).doesNotContain("breaks off", "lifecycle.recording  [");
    }
}
