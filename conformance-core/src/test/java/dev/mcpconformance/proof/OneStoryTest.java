package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.RunResults;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server that gets ids wrong everywhere is told just that, and the rest of it is still judged. */
@Execution(ExecutionMode.CONCURRENT)
class OneStoryTest {
    @ParameterizedTest
    @ValueSource(strings = {"id-always-null", "id-counter", "error-id-dropped"})
    void nothingButIdsIsBlamed(String fault) {
        RunResults run = Reference.run(Reference.OPTIONS.revisions("2025-11-25"), "--fault", fault);

        assertThat(Reference.problems(run))
                .isNotEmpty()
                .allMatch(result -> result.check().matches("id\\..*|error\\..*"), "about ids");
    }

    @Test
    void secondFaultIsFoundBehindWrongIds() {
        RunResults run = Reference.run(
                Reference.OPTIONS.revisions("2025-11-25").only("id.integer", "tools.structured-conforms"),
                "--fault",
                "integer-id-stringified",
                "--fault",
                "structured-missing");

        assertThat(Reference.problems(run))
                .extracting(CheckResult::check)
                .containsExactly("id.integer", "tools.structured-conforms");
    }
}
