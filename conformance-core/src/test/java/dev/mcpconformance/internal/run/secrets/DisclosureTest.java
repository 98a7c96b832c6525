package dev.mcpconformance.internal.run.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import dev.mcpconformance.internal.wire.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In these commands, a space parts two words, and a {@code ·} stands for a space within one. */
class DisclosureTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "node server.js",
                "npx -y @scope/pkg@1.2.3 /tmp",
                "node dist/index.js --port 3000 --host 0.0.0.0 --transport streamable-http",
                "http://127.0.0.1:{port}/mcp -- node server.js --port {port} --listen=127.0.0.1:{port}",
                "https://example.com/api/v1/mcp?page=2",
                "npx -y @modelcontextprotocol/server-sequential-thinking",
                "uvx awslabs.aws-documentation-mcp-server@latest",
                "uv run --with fastmcp python3.12 -m weather_tools.main",
                "java -Xmx256m -XX:+UseSerialGC -Dspring.profiles.active=dev -cp lib/a.jar:lib/b-1.0.jar com.example.Weather",
                "docker run -i --rm -e GITHUB_TOKEN -p 3000:3000 ghcr.io/github/github-mcp-server",
                "python auth.py --no-auth --log-level DEBUG --toolsets repos,issues --timeout 30s",
                "npx mcp-remote https://example.com/sse --header Authorization:${AUTH} --token ${TOKEN}",
                "server --header Authorization:·Bearer·${TOKEN} API_KEY=${KEY} postgres://me:${PASSWORD}@db/shop",
                "sh -c cd·build·&&·exec·node·server.js·--token·\"$API_TOKEN\""
            })
    void harmlessCommandIsShownWhole(String command) {
        assertThat(describe(CommandTarget.of(words(command)))).isEqualTo(ShellWords.join(words(command)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            s --header Authorization:Bearer·Zq81xKp0    | s --header Authorization:***
            s --header=X-Tenant:·acme                   | s --header=X-Tenant:·***
            s --header Authorization: Bearer open       | s --header Authorization: *** ***
            s --config {"apiKey":"Zq81xKp0"}            | s --config ***
            s Server=db;Password=open;Pooling=true      | s Server=***
            s --db Uid=me;Pwd=open                      | s --db Uid=***
            s --env=GITHUB_PAT=open                     | s --env=GITHUB_PAT=***
            s https://example.com/Zq81xKp0/mcp?k=Zq8x1  | s https://example.com/***/mcp?k=***
            s https://zq81xkp0zq81xkp0.example.com/mcp  | s https://***.example.com/mcp
            s postgres://me:op/en@db:5432/shop          | s postgres://***@db:5432/shop
            s postgres://me:1234/en@db/shop             | s postgres://***@db/shop
            s --password open --pin=1234567890          | s --password *** --pin=***
            s --apiKey /tmp --dbPass 3000               | s --apiKey *** --dbPass ***
            s -u admin:open -pZq81xKp0 hunter2          | s -u *** *** ***
            s correct-horse-battery-staple dGVzdA==     | s *** ***
            sh -c server·--token·open                   | sh -c ***
            """)
    void anyOtherValueIsHidden(String command, String shown) {
        assertThat(describe(CommandTarget.of(words(command)))).isEqualTo(ShellWords.join(words(shown)));
    }

    @Test
    void pathIsShownIfItExistsWhereTheServerRuns(@TempDir Path folder) throws IOException {
        Files.createFile(folder.resolve("Zq81 xKp0"));
        CommandTarget server = CommandTarget.of(List.of("server", "Zq81 xKp0"));

        assertThat(describe(server.withDirectory(folder))).isEqualTo("server 'Zq81 xKp0'");
        assertThat(describe(server)).isEqualTo("server '***'");
    }

    @Test
    void urlOfTheServerIsTreatedLikeAnArgument() {
        assertThat(describe(HttpTarget.of("http://me:open@127.0.0.1:1/k/Zq81xK/mcp")))
                .isEqualTo("'http://***@127.0.0.1:1/k/***/mcp'");
    }

    @Test
    void toolLosesOnlyItsSecretMembers() {
        assertThat(Disclosure.tool("search={ \"query\": \"Zq81\", \"max_tokens\": 5 }"))
                .isEqualTo("search={ \"query\": \"Zq81\", \"max_tokens\": 5 }");
        assertThat(Disclosure.tool("search={\"query\":\"x\",\"via\":[{\"auth\":{\"pin\":1}}]}"))
                .isEqualTo("search={\"query\":\"x\",\"via\":[{\"auth\":\"***\"}]}");
    }

    private static List<String> words(String command) {
        return List.of(command.split(" ")).stream()
                .map(word -> word.replace('·', ' '))
                .toList();
    }

    private static String describe(Target target) {
        return Secrets.of(target).describe(target);
    }
}
