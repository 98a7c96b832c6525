package dev.mcpconformance.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    private final Secrets secrets = Secrets.of(
            Map.of(
                    "API_KEY",
                    "s3cr\"et/value",
                    "PWD",
                    "/home/project",
                    "MAX_TOKENS",
                    "4096",
                    "GIT_AUTHOR_NAME",
                    "someone"),
            List.of("server", "--token", "flag-value", "--db-password=hunter22"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key s3cr"et/value.                 | key ***.
            "s3cr\\"et\\/value"                | "***"
            "s3cr\\\\\\"et/value"              | "***"
            "text":"s3cr\\"e…"                 | "text":"***…"
            got flag-value and hunter22        | got *** and ***
            postgres://user:pw@db/x            | postgres://***@db/x
            https://h/mcp?api_key=abc&page=2   | https://h/mcp?api_key=***&page=2
            --env MY_TOKEN=ab                  | --env MY_TOKEN=***
            """)
    void secretIsMasked(String text, String masked) {
        assertThat(secrets.mask(text)).isEqualTo(masked);
    }

    @Test
    void ordinaryValuesStay() {
        String text = "someone in /home/project sent id 4096 to https://host:8080/a@b";

        assertThat(secrets.mask(text)).isEqualTo(text);
    }
}
