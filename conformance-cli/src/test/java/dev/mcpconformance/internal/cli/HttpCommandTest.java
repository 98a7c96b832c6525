package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.TokenGate;
import dev.mcpconformance.internal.run.secrets.Disclosure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpCommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            run --url localhost:1/mcp                               | must start with http://
            run --url http:///mcp                                   | no valid host
            run --url http://127.0.0.1:{port}/mcp                   | give a command that starts the server
            run --url http://127.0.0.1:{port}/mcp -- server         | with {port} in an argument
            run --url http://127.0.0.1:{port} --header hunter2      | --header takes 'Name: value'
            run --url http://127.0.0.1:{port} --header K:${NO_SUCH} | NO_SUCH, which is not set
            run --url http://127.0.0.1:{port} --header Mcp-Method:x | sets the header Mcp-Method itself
            run --url http://127.0.0.1:{port} --env A=b             | for a server that the kit starts
            run --header K:v -- server                              | --header needs --url
            run --login -- server                                   | need --url
            run -- server {issuer}                                  | need --url
            run --url http://127.0.0.1:1 --client-secret hunter2    | needs --client-id
            run --url http://127.0.0.1:1 --client-id me             | needs --client-secret
            run --url http://127.0.0.1:1 --client-secret ${NO_SUCH} | NO_SUCH, which is not set
            run --url http://127.0.0.1:1 --scope read               | --scope needs
            run --url http://127.0.0.1:1 --login -- server {issuer} | signs its own tokens
            run --url http://me:hunter2@127.0.0.1:1 --login         | no Authorization header
            run --url http://127.0.0.1:1 --authorization-server a.b | as in https://auth.example.com
            demo --transport pigeon                                 | stdio, http or sse
            demo --transport http --fault banner                    | does not show over http
            """)
    void badInputGetsOneLine(String line, String says) {
        Invocation run = Invocation.of(line.split(" "));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out() + run.err()).hasLineCount(1).contains(says).doesNotContain("hunter2");
    }

    @Test
    void noHeaderValueReachesAnyOutput(@TempDir Path folder) throws IOException {
        Path json = folder.resolve("report.json");
        try (HttpServer http = ReferenceServer.of("--variant", "oauth", "--fault", "digits-coerced")
                .listen()) {
            Invocation run = Invocation.of(
                    "run",
                    "--url",
                    http.url().toString(),
                    "--header",
                    "Authorization: Bearer " + TokenGate.TOKEN,
                    "--header",
                    "X-Pin: q7",
                    "--only",
                    "id.string-of-digits",
                    "--json",
                    json.toString());

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.out())
                    .contains("--header 'Authorization: ***'", "--url " + http.url(), "Logging in was not tested");
            assertThat(run.out() + run.err() + Files.readString(json)).doesNotContain(TokenGate.TOKEN, "q7");
        }
    }

    @Test
    void headerTakesVariablesAndItsRerunKeepsThem() {
        HeaderArgument header = HeaderArgument.parse("Authorization:Bearer ${TOKEN}");

        assertThat(header.expanded(Map.of("TOKEN", "a$1\n"))).isEqualTo("Bearer a$1");
        assertThat(Disclosure.in(Path.of("")).header(header.name(), header.value()))
                .isEqualTo("Bearer ${TOKEN}");
    }

    @Test
    void demoChoosesTheTransportThatAFaultNeeds() {
        Invocation run = Invocation.of("demo", "--fault", "origin-unchecked", "--only", "http.origin");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("FAIL http.origin  [2025-11-25, http]");
    }
}
