package dev.mcpconformance.internal.transport.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Origin;
import java.net.URI;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CookiesTest {
    private static String returned(String url, Headers given, String... set) {
        URI uri = URI.create(url);
        Cookies cookies = new Cookies(Origin.of(uri).orElseThrow());
        cookies.learn(uri, Headers.parse(Stream.of(set).map(cookie -> "set-cookie: " + cookie)));
        return cookies.addTo(given, uri).get("Cookie").orElse("");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            a=1                                          | a=1
            a="x,y"; Max-Age=60; SameSite=Lax            | a="x,y"
            a=b=c; Path=/api; HttpOnly                   | a=b=c
            a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT   | a=1
            a=1; Expires=Thu, 01 Jan 1970 00:00:00 GMT   | ''
            a=1; Max-Age=0                               | ''
            a=1; Path=/ap                                | ''
            a=1; Secure                                  | ''
            no pair                                      | ''
            """)
    void cookieComesBackAsItWasSetIfItIsDue(String set, String expected) {
        assertThat(returned("http://example.invalid/api/mcp", Headers.NONE, set))
                .isEqualTo(expected);
    }

    @Test
    void laterCookieReplacesOneOfItsNameAndJoinsTheUsers() {
        assertThat(returned(
                        "https://example.invalid/mcp",
                        Headers.NONE.with("Cookie", "mine=1; a=0"),
                        "a=1",
                        "b=2; Secure",
                        "a=3"))
                .isEqualTo("mine=1; a=3; b=2");
    }
}
