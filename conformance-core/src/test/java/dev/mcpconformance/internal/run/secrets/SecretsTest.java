package dev.mcpconformance.internal.run.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.wire.Headers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
            s3cr%22et%2Fvalue s3cr&quot;et/value | *** ***
            key flag-va... refused             | key ***... refused
            Basic bWU6aHVudGVyMjI=             | Basic bWU6***I=
            postgres://user:p/w@db/x           | postgres://***@db/x
            Server=db;Pwd=ab                   | Server=db;Pwd=***
            {"api_key":"ab","progressToken":"p"} | {"api_key":"***","progressToken":"p"}
            "{\\"password\\":\\"ab\\"}"        | "{\\"password\\":\\"***\\"}"
            sent Authorization: Bearer Zq81xKp0 | sent Authorization: ***
            Set-Cookie: sid=ab; Path=/         | Set-Cookie: ***
            """)
    void secretIsMasked(String text, String masked) {
        assertThat(secrets.mask(text)).isEqualTo(masked);
    }

    @Test
    void ordinaryValuesStay() {
        String text = "someone in /home/project sent id 4096 to https://host:8080/a@b";

        assertThat(secrets.mask(text)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://me:sésame/42@db/shop",
                "postgres://me:s%C3%A9same%2F42@db/shop",
                "Server=db;Pwd=sésame/42;Pooling=true",
                "host=db password='sésame/42' port=5432",
                "{\"db\": {\"password\": \"s\\u00e9same/42\"}}",
                "x-tenant=acme,authorization=Bearer sésame/42"
            })
    void secretInsideAnInheritedVariableIsMaskedAlone(String value) {
        assertThat(Secrets.of(Map.of("DATABASE", value), List.of()).mask("refused sésame/42, s\\u00e9same/42 at db"))
                .isEqualTo("refused ***, *** at db");
    }

    @Test
    void protocolAndEverydayWordsSurviveBeingSecrets() {
        Secrets weak = Secrets.of(
                Map.of("SORT_KEY", "name", "TOKEN", "initialize", "DATABASE_URL", "postgres://me:postgres@db/shop"),
                List.of("server", "--tools", "get_weather_forecast", "--protocol", "2025-11-25"));
        String text = "initialize 2025-11-25 {\"name\":\"get_weather_forecast\"} postgres://db/orders";

        assertThat(weak.mask(text)).isEqualTo(text);
        assertThat(weak.forms()).noneMatch(text::contains).contains("me:postgres@");
    }

    @Test
    void hiddenArgumentIsMaskedInTextAndStaysInASubject() {
        Secrets hidden = Secrets.of(CommandTarget.of(List.of("server", "p-8f3a9c21", "--token", "Zq81xKp0")));

        assertThat(hidden.mask("cloud://p-8f3a9c21/Zq81xKp0")).isEqualTo("cloud://***/***");
        assertThat(hidden.maskSubject("cloud://p-8f3a9c21/Zq81xKp0")).isEqualTo("cloud://p-8f3a9c21/***");
    }

    @Test
    void cookieIsMaskedOnceItIsSet() {
        secrets.addCookies(Headers.NONE.with("set-cookie", "sid=Zq81xKp0; Domain=host1.example"));

        assertThat(secrets.mask("no session Zq81xKp0 at host1.example")).isEqualTo("no session *** at host1.example");
    }
}
