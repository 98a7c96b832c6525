package dev.mcpconformance.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdTest {
    @ParameterizedTest
    @CsvSource({"1, 1.0", "1, '\"1\"'", "100, 1e2", "0, -0", "9007199254740993, 9007199254740992"})
    void anotherTokenIsAnotherId(String sent, String received) {
        assertThat(id(received)).isNotEqualTo(id(sent));
    }

    @Test
    void anotherEscapingIsTheSameId() {
        assertThat(id("\"\\u00e9\\/\\ud83d\\ude00\"")).isEqualTo(id("\"é/😀\""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{} {}", "{'a':1}", "{\"a\":01}", "{\"a\":NaN}", "{\"a\":1,}", "{\"a\":\"\t\"}", ""})
    void lenientJsonIsNotJson(String text) {
        assertThat(Frame.of(text).isJson()).isFalse();
    }

    private static Id id(String token) {
        return Frame.of("{\"jsonrpc\":\"2.0\",\"id\":" + token + ",\"result\":{}}")
                .messages()
                .get(0)
                .id();
    }
}
