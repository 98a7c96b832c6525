package dev.mcpconformance.internal.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LastWordsTest {
    @Test
    void terminalCodesAreDropped() {
        assertThat(LastWords.of(
                        "\033[1;31mERROR\033[0m in \033]8;;file:///a.py\033\\a.py\033]8;;\007\033(B\n\033[2K\n"))
                .containsExactly("ERROR in a.py");
    }

    @Test
    void stackFramesAreDroppedEvenInColour() {
        assertThat(LastWords.of("Error: boom\n" + "\033[90m    at run (node:x)\033[39m\n".repeat(30)))
                .containsExactly("Error: boom");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TypeError: x is not a function",
                "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod'",
                "    | anyio.ClosedResourceError",
                "Exception in thread \"main\" java.lang.IllegalStateException: closed",
                "Unhandled exception. System.NullReferenceException: no object",
                "panic: runtime error: index out of range",
                "thread 'main' panicked at src/main.rs:4:5:",
                "FATAL ERROR: Reached heap limit",
                "error: DATABASE_URL is not set"
            })
    void lineThatSaysWhyOutlastsALongDump(String why) {
        String stderr = "Error: an earlier one\nlistening\n" + why + "\nits next line\n"
                + "  errorCount: 0,\n".repeat(200) + "the end";

        assertThat(LastWords.of(stderr))
                .startsWith(why, "its next line", "…")
                .endsWith("the end")
                .hasSize(15);
    }

    @Test
    void earlierErrorIsLeftOutIfTheLastLinesSayWhy() {
        assertThat(LastWords.of("Error: handled\n" + "log\n".repeat(20) + "KeyError: 'id'"))
                .hasSize(12)
                .doesNotContain("Error: handled");
    }
}
