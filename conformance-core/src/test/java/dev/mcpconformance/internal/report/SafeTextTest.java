package dev.mcpconformance.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SafeTextTest {
    @Test
    void whatDoesNotPrintBecomesAnEscape() {
        assertThat(SafeText.of("\033[2J\n\0\u202e\ud800\uffff"))
                .isEqualTo("\\u001b[2J\\u000a\\u0000\\u202e\\ud800\\uffff");
    }

    @Test
    void ciCommandsAreDisarmed() {
        assertThat(SafeText.of("##[error]x ##vso[task.complete]")).doesNotContain("##");
    }

    @Test
    void otherScriptsStay() {
        assertThat(SafeText.of("é 請求 😀 <&>")).isEqualTo("é 請求 😀 <&>");
    }
}
