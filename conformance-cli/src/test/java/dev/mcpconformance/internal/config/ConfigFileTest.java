package dev.mcpconformance.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigFileTest {
    private static final Map<String, String> ENVIRONMENT = Map.of("CITY", "O$lo\\1", "EMPTY", "");

    @TempDir
    Path folder;

    @Test
    void vsCodeFileAsPeopleSaveIt() throws IOException {
        Files.writeString(
                folder.resolve(".env"),
                "\uFEFF# Local.\r\nexport A='one # two'\r\nB=\"x\" # Quoted.\r\nC=\r\nPORT=1\r\n");
        CommandTarget server = (CommandTarget) target(".vscode/mcp.json", """
                \uFEFF// Servers.
                {"inputs": [], "servers": {"weather": {
                  "type": "stdio", /* The default. */
                  "command": "node",
                  "args": ["${workspaceFolder}${/}server.js", 8080, "http://example.com//x",],
                  "env": {"PORT": 3000, "DEBUG": true, "UNSET": null, "CITY": "${env:CITY}",},
                  "envFile": "${workspaceFolder}/.env",
                },},}
                """.replace("\n", "\r\n"));

        assertThat(server.command())
                .containsExactly("node", folder.resolve("server.js").toString(), "8080", "http://example.com//x");
        assertThat(server.addedEnvironment())
                .isEqualTo(Map.of(
                        "A", "one # two", "B", "x", "C", "", "PORT", "3000", "DEBUG", "true", "CITY", "O$lo\\1"));
        assertThat(server.directory()).isEqualTo(folder);
    }

    @Test
    void claudeNamesVariablesItsOwnWayAndItsDesktopFileHasNoFolder() throws IOException {
        CommandTarget server = (CommandTarget) target("claude_desktop_config.json", """
                {"mcpServers": {"weather": {"command": "uv", "args": ["${CITY}", "${NONE:-a:b}", "${EMPTY:-c}", "$CITY"]}}}""");

        assertThat(server.command()).containsExactly("uv", "O$lo\\1", "a:b", "c", "$CITY");
        assertThat(server.directory()).isNull();
    }

    @Test
    void relativeDirectoryStartsFromTheProject() throws IOException {
        CommandTarget server = (CommandTarget) target(".cursor/mcp.json", """
                {"mcpServers": {"weather": {"command": "node", "cwd": "server"}}}""");

        assertThat(server.directory()).isEqualTo(folder.resolve("server"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"servers": {"a": {}, "b": {}}}                                       | Choose one with --server: a, b.
            {"mcpservers": {"a": {}}}                                             | lists no server under "mcpServers" or "servers"
            ``                                                                    | lists no server
            {"servers": {"a": {"args": []}}}                                      | server 'a': It needs either a "command" or a "url"
            {"servers": {"a": {"command": "x", "args": "-v"}}}                    | "args" must be an array
            {"servers": {"a": {"command": ["x"]}}}                                | "command" has a value that is not a string
            {"servers": {"a": {"command": "x", "env": ["K=sesame"]}}}             | "env" must be an object
            {"servers": {"a": {"command": "x", "env": {"K": "${input:key}"}}}}    | Only the client can supply ${input:key}. Write ${env:NAME} in its place, or give --env K=VALUE.
            {"servers": {"a": {"command": "x", "args": ["${env:NONE}"]}}}         | The environment variable NONE is not set.
            {"servers": {"a": {"command": "x", "envFile": "none"}}}               | Cannot read the envFile
            {"servers": {"a": {"command": "C:\\dir"}}}                            | at line 1, column 35. Write each backslash twice.
            {"servers": {"a": {"env": {"K": sesame}}}}                            | is not valid JSON at line 1
            {"servers": {"a": {"command": "x"}}} {}                               | is not valid JSON
            """)
    void badFileGetsItsCauseAndShowsNoValue(String json, String says) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> target("mcp.json", json))
                .withMessageContaining(says)
                .withMessageNotContaining("sesame");
    }

    private Target target(String name, String json) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return ConfigFile.read(Files.writeString(file, json))
                .server(null, ENVIRONMENT)
                .target(List.of());
    }
}
