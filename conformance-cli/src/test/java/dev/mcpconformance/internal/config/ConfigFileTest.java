package dev.mcpconformance.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Json;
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
            {"McpServers": {"a": {}}}                                             | Write "mcpServers" in place of "McpServers".
            {"servers": {"a": {"command": "x", "Args": ["sesame"]}}}              | Write "args" in place of "Args".
            {"mcpServers": {"a": {"httpURL": "sesame"}}}                          | Write "httpUrl" in place of "httpURL".
            {"mcpServers": [{"command": "x"}]}                                    | The list must be an object
            {"mcpServers": {"a": {"httpUrl": "http://127.0.0.1:$NONE"}}}          | The environment variable NONE is not set.
            {"servers": {"a": {"command": "x", "env": {"K": "a${sesame!}"}}}}     | Only the client can supply ${…}.
            {"servers": {"a": {"command": "x", "env": {"A": "${B}", "B": "${A}"}}}} | The environment variable A is not set.
            {"servers": {"a": {"command": "${file:none}"}}}                       | none. It does not exist.
            {"context_servers": {"a": {"command": {"args": []}}}}                 | It needs a "path".
            {"servers": {"a": {"command": "x"}}, "other": [sesame]}               | is not valid JSON at line 1
            {"servers": {"a": {"command": "x"}}, "other": 1                       | is not valid JSON at line 1
            {"servers": {"a": {"command": "x"}}} {}                               | is not valid JSON
            """)
    void badFileGetsItsCauseAndShowsNoValue(String json, String says) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> target("mcp.json", json))
                .withMessageContaining(says)
                .withMessageNotContaining("sesame");
    }

    @Test
    void variableComesFromTheEntrysOwnEnv() throws IOException {
        ConfiguredServer server = file("claude_desktop_config.json", """
                {"mcpServers": {"remote": {
                  "command": "npx",
                  "args": ["mcp-remote", "--header", "Authorization:${AUTH}", "${CITY}", "${env:CITY}", "${PORT:-80}"],
                  "env": {"AUTH": "Bearer ${KEY}", "KEY": "sesame", "CITY": "${CITY}, Norway", "PORT": 1}}}}""").server(null);

        assertThat(((CommandTarget) server.target()).command())
                .endsWith("Authorization:Bearer sesame", "O$lo\\1, Norway", "O$lo\\1", "80");
        assertThat(server.entry().expanded()).contains("Bearer sesame", "sesame");
    }

    @Test
    void claudeCodeExpandsFromItsOwnEnvironmentFirst() throws IOException {
        CommandTarget server = (CommandTarget) target(".mcp.json", """
                {"mcpServers": {"a": {"command": "x", "args": ["${CITY}", "${OWN}"], "env": {"CITY": "Rome", "OWN": "own"}}}}""");

        assertThat(server.command()).containsExactly("x", "O$lo\\1", "own");
    }

    @Test
    void commandLineWinsOverTheEntrysOwnEnv() throws IOException {
        Path file = write("mcp.json", """
                {"servers": {"a": {"command": "x", "args": ["${KEY}"], "env": {"KEY": "${input:key}"}}}}""");

        Target server = ConfigFile.read(file, new Surroundings(folder, Map.of(), Map.of("KEY", "given"), List.of()))
                .server(null)
                .target();

        assertThat(((CommandTarget) server).command()).containsExactly("x", "given");
    }

    @Test
    void headersThatTheKitSetsAreLeftOut() throws IOException {
        HttpTarget server = (HttpTarget) target("mcp.json", """
                {"servers": {"a": {"url": "http://127.0.0.1/mcp", "headers": {
                  "content-type": "application/json", "Accept": "application/json", "Accept-Encoding": "br",
                  "MCP-Protocol-Version": "${NONE}", "User-Agent": "gate/1"}}}}""");

        assertThat(server.headers()).isEqualTo(Headers.NONE.with("User-Agent", "gate/1"));
    }

    @Test
    void windsurfHasAServerUrlAndTakesValuesFromFiles() throws IOException {
        Path key = write("key.txt", "\uFEFFsesame\r\n");
        ConfiguredServer server = file("mcp_config.json", """
                {"mcpServers": {
                  "old": {"command": "x", "disabled": true},
                  "new": {"serverUrl": "http://127.0.0.1/mcp", "headers": {"Key": "${file:key.txt}", "City": "${env:CITY} $CITY"}}}}""").server(null);

        assertThat(((HttpTarget) server.target()).headers())
                .isEqualTo(Headers.NONE.with("Key", "sesame").with("City", "O$lo\\1 $CITY"));
        assertThat(server.entry().expanded()).contains("sesame");
        assertThat(server.entry().valueFiles()).containsExactly(key);
    }

    @Test
    void geminiExpandsBareNamesAlsoFromItsEnvFile() throws IOException {
        write(".gemini/.env", "KEY=sesame\nCITY=Rome\n");
        CommandTarget server = (CommandTarget) target(".gemini/settings.json", """
                {"mcp": {"excluded": ["other"]}, "mcpServers": {"other": {}, "a": {
                  "command": "sh", "args": ["-c", "run $1 $NONE", "$CITY", "${CITY}"], "cwd": "./server",
                  "env": {"KEY": "$KEY", "LEVEL": "$NONE"}}}}""");

        assertThat(server.command()).containsExactly("sh", "-c", "run $1 $NONE", "O$lo\\1", "O$lo\\1");
        assertThat(server.addedEnvironment()).isEqualTo(Map.of("KEY", "sesame", "LEVEL", ""));
        assertThat(server.workingDirectory().normalize()).isEqualTo(folder.resolve("server"));
    }

    @Test
    void geminiPrefersItsHttpUrl() throws IOException {
        HttpTarget server = (HttpTarget) target("copy.json", """
                {"mcpServers": {"a": {"url": "http://127.0.0.1/sse", "httpUrl": "http://127.0.0.1/mcp",
                  "headers": {"City": "$CITY", "Key": "ab$CD"}}}}""");

        assertThat(server.url()).isEqualTo("http://127.0.0.1/mcp");
        assertThat(server.headers())
                .isEqualTo(Headers.NONE.with("City", "O$lo\\1").with("Key", "ab$CD"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            settings.json         | {}                | O$lo\\1
            gemini-extension.json | {}                | O$lo\\1
            copy.json             | {"trust": true}   | O$lo\\1
            copy.json             | {}                | $CITY
            .claude/settings.json | {}                | $CITY
            .cursor/mcp.json      | {"httpUrl": "x"}  | $CITY
            gemini/.mcp.json      | {}                | $CITY
            """)
    void bareNameIsAVariableOnlyInGeminisFiles(String name, String otherEntry, String expected) throws IOException {
        Target server = file(name, """
                {"mcpServers": {"a": {"command": "$CITY"}, "b": %s}}""".formatted(otherEntry)).server("a").target();

        assertThat(((CommandTarget) server).command()).containsExactly(expected);
    }

    @Test
    void zedHasFourShapesAndExpandsNothing() throws IOException {
        ConfigFile zed = file(".zed/settings.json", """
                // Zed settings
                {"theme": {"mode": "dark"}, "context_servers": {
                  "flat": {"source": "custom", "command": "x", "args": ["${CITY}"], "env": {"K": "$CITY"}},
                  "nested": {"command": {"path": "x", "args": ["${CITY}"], "env": {"K": "$CITY"}}, "settings": {}},
                  "remote": {"url": "http://127.0.0.1/mcp", "headers": {"Key": "${CITY}"}},
                  "extension": {"settings": {"token": "sesame"}},
                }}""");

        CommandTarget flat = (CommandTarget) zed.server("flat").target();
        assertThat(flat.command()).containsExactly("x", "${CITY}");
        assertThat(flat.addedEnvironment()).isEqualTo(Map.of("K", "$CITY"));
        assertThat(flat.directory()).isEqualTo(folder);
        assertThat(zed.server("nested").target()).isEqualTo(flat);
        assertThat(((HttpTarget) zed.server("remote").target()).headers().get("Key"))
                .contains("${CITY}");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> zed.server("extension"))
                .withMessageContaining("A Zed extension provides it");
    }

    @Test
    void codexProcessAsPeopleSaveIt() throws IOException {
        ConfiguredServer server =
                file("home/.codex/config.toml", """
                \uFEFF# Codex.
                model = "any"

                [mcp_servers.off]
                command = "y"
                enabled = false

                [mcp_servers."my.notes"]
                command = 'C:\\bin\\x'
                args = [
                  "${CITY}", # Not expanded.
                ]
                env_vars = ["NONE", { name = "CITY", source = "local" }]
                cwd = "server"
                startup_timeout_sec = 20.5

                [mcp_servers."my.notes".env]
                PORT = 3000
                """.replace("\n", "\r\n")).server(null);

        CommandTarget process = (CommandTarget) server.target();
        assertThat(process.command()).containsExactly("C:\\bin\\x", "${CITY}");
        assertThat(process.addedEnvironment()).isEqualTo(Map.of("PORT", "3000"));
        assertThat(process.directory())
                .as("the user's file serves the current folder")
                .isEqualTo(folder.resolve("server"));
        assertThat(server.entry().expanded()).containsExactly("O$lo\\1");
    }

    @Test
    void codexTakesHeadersFromVariables() throws IOException {
        HttpTarget server = (HttpTarget) target("config.toml", """
                [mcp_servers.a]
                url = "http://127.0.0.1/mcp"
                bearer_token_env_var = "CITY"
                http_headers = { Region = "$CITY", Team = "red", City = "Rome", Content-Type = "application/json" }
                env_http_headers = { City = "CITY", Team = "EMPTY", Other = "NONE" }
                """);

        assertThat(server.headers().fields())
                .map(Headers.Field::toString)
                .containsExactly("Region: $CITY", "Team: red", "City: O$lo\\1", "Authorization: Bearer O$lo\\1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [mcp_servers.a];command = sesame                                           | is not valid TOML at line 2
            [mcp_servers.a];command = "C:\\sesame"                                     | put the string in single quotes
            [mcp_servers.a];command = "x";command = "sesame"                           | defined twice
            [mcp_servers.a];command = "x";[mcp_servers.a]                              | defined twice
            [MCP_Servers.a];command = "x"                                              | Write "mcp_servers" in place of "MCP_Servers".
            [[mcp_servers]];command = "x"                                              | The list must be an object
            [mcp_servers.a];url = "http://127.0.0.1";bearer_token = "sesame"           | Codex refuses "bearer_token"
            [mcp_servers.a];url = "http://127.0.0.1";bearer_token_env_var = "EMPTY"    | EMPTY is not set, or is empty
            [mcp_servers.a];url = "http://127.0.0.1";bearer_token_env_var = "sesame_1" | that "bearer_token_env_var" names is not set
            """)
    void badTomlGetsItsCauseAndShowsNoValue(String lines, String says) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> target("config.toml", lines.replace(';', '\n')))
                .withMessageContaining(says)
                .withMessageNotContaining("sesame");
    }

    @Test
    void pastedTextGetsItsCause() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> target("a.json", "```json\n{}\n```"))
                .withMessageContaining("Markdown fence");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> target("a.json", "{\"timeout\": NaN}"))
                .withMessageContaining("no NaN");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> target("a.toml", "```toml\n[a]\n```"))
                .withMessageContaining("Markdown fence");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> target("a.toml", "[a]\r\nb\u00A0= 1\r\n"))
                .withMessageContaining("no-break space");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> target("a.toml", "[a]\rb = 1\r"))
                .withMessageContaining("CR alone");
    }

    @Test
    void claudeCodePrefersTheProjectOfTheCurrentFolder() throws IOException {
        Path shop =
                Files.createDirectories(folder.toRealPath().resolve("shop/src")).getParent();
        Path file = write(".claude.json", """
                {"mcpServers": {"db": {"command": "of-user"}, "web": {"command": "web"}}, "projects": {
                  %s: {"history": []},
                  %s: {"mcpServers": {"db": {"command": "of-shop"}}, "disabledMcpServers": ["web"]},
                  "/gone/blog": {"mcpServers": {"db": {"command": "of-blog"}, "rss": {"command": "rss"}, "cdn": {}}},
                  "C:\\\\wiki": {"mcpServers": {"cdn": {}}}}}""".formatted(Json.quote(folder.toString()), Json.quote(shop.toString())));
        ConfigFile inShop = ConfigFile.read(file, in(shop.resolve("src")));
        ConfigFile outside = ConfigFile.read(file, in(folder));

        assertThat(inShop.server(null).target()).isEqualTo(command("of-shop").withDirectory(shop));
        assertThat(inShop.server("db")).isEqualTo(inShop.server(shop + ":db"));
        assertThat(inShop.server("user:db").target()).isEqualTo(command("of-user"));
        assertThat(outside.server("db").target()).isEqualTo(command("of-user"));
        assertThat(outside.server("/gone/blog:db").target()).isEqualTo(command("of-blog"));
        assertThat(outside.server("rss").entry().name()).isEqualTo("/gone/blog:rss");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> outside.server(null))
                .withMessageContaining("--server: db, web, " + shop + ":db, /gone/blog:db,");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> outside.server("cdn"))
                .withMessageContaining("in several projects")
                .withMessageEndingWith("--server: /gone/blog:cdn, C:\\wiki:cdn.");
    }

    @Test
    void historyOfAnySizeIsPassedOver() throws IOException {
        Target server = target(".claude.json", """
                {"projects": {"/gone": {"history": [{"image": "%s"}], "mcpServers": {"a": {"command": "x"}}}}}""".formatted("A".repeat(21_000_000)));

        assertThat(server).isEqualTo(command("x"));
    }

    private static CommandTarget command(String program) {
        return CommandTarget.of(List.of(program));
    }

    private Target target(String name, String text) throws IOException {
        return file(name, text).server(null).target();
    }

    private ConfigFile file(String name, String text) throws IOException {
        return ConfigFile.read(write(name, text), in(folder));
    }

    private Surroundings in(Path directory) {
        Map<String, String> environment = Map.of(
                "CITY", "O$lo\\1", "EMPTY", "", "HOME", folder.resolve("home").toString());
        return new Surroundings(directory, environment, Map.of(), List.of());
    }

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
