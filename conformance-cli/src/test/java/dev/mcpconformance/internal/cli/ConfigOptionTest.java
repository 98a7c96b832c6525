package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.TokenGate;
import dev.mcpconformance.internal.oauth.Login;
import dev.mcpconformance.internal.transport.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigOptionTest {
    @TempDir
    Path folder;

    @Test
    void namedServerIsStartedWithWhatTheCommandLineAdds() throws IOException {
        Path config = write(Map.of(
                "other", Map.of("command", "${input:path}"),
                "weather",
                        Map.of(
                                "command",
                                        Path.of(System.getProperty("java.home"), "bin", "java")
                                                .toString(),
                                "args", List.of(ReferenceServer.class.getName(), "--fault", "${FAULT}"),
                                "env",
                                        Map.of(
                                                "CLASSPATH",
                                                System.getProperty("java.class.path"),
                                                "API_KEY",
                                                "${input:key}"))));

        Invocation run = Invocation.of(
                "run",
                "--config",
                config.toString(),
                "--server",
                "weather",
                "--env",
                "API_KEY=sesame-123",
                "--env",
                "FAULT=digits-coerced",
                "--only",
                "id.string-of-digits",
                "--revision",
                "2025-11-25");

        assertThat(run.status()).as(run.err()).isEqualTo(1);
        assertThat(run.out())
                .contains("FAIL id.string-of-digits", "--server weather")
                .doesNotContain("sesame");
    }

    @Test
    void urlEntrySendsItsHeadersMasked() throws IOException {
        try (HttpServer server = ReferenceServer.of("--variant", "oauth").listen()) {
            Path config = write(Map.of(
                    "weather",
                    Map.of(
                            "type",
                            "http",
                            "url",
                            server.url().toString(),
                            "headers",
                            Map.of(
                                    "Authorization",
                                    "Bearer ${env:WHO}",
                                    "Content-Type",
                                    "application/json",
                                    "Accept",
                                    "text/html"))));
            String[] line = {
                "run", "--config", config.toString(), "--only", "id.zero", "--revision", "2025-11-25", "--verbose"
            };

            Invocation run = Invocation.on(false, Map.of("WHO", TokenGate.TOKEN), line);

            assertThat(run.out()).contains("PASS id.zero  [2025-11-25, http]").doesNotContain(TokenGate.TOKEN);
            assertThat(Invocation.on(false, Map.of("WHO", "stranger"), line).status())
                    .isEqualTo(2);
            assertThat(Invocation.of(line).err())
                    .contains("WHO is not set. Set it, or give --header 'Authorization: VALUE'.");
        }
    }

    @Test
    void serverIsNamedByItsEntryAndNoVariableIsExpanded() throws IOException {
        Path config = write(Map.of("weather", Map.of("command", "${TOOLS}/weather")));
        Path json = folder.resolve("report.json");

        Invocation run = Invocation.on(
                false, Map.of("TOOLS", "/opt/acme"), "run", "--config", config.toString(), "--json", json.toString());

        assertThat(run.err()).contains("Cannot start '${TOOLS}/weather'");
        assertThat(json).content().contains(config + ", server 'weather'").doesNotContain("acme");
    }

    @Test
    void valuesFromFilesAndFromTheEntrysEnvAreInNoOutput() throws IOException {
        Path key = Files.writeString(folder.resolve("key"), "harbour\n");
        String config = write(Map.of(
                        "telltale",
                        Map.of(
                                "command", "sh",
                                "args", List.of("-c", "echo given $0 $1 >&2; read line", "${file:key}", "${SITE}"),
                                "env", Map.of("SITE", "lighthouse"))))
                .toString();
        Path json = folder.resolve("report.json");

        Invocation run = Invocation.of("run", "--config", config, "--json", json.toString());

        assertThat(run.out() + run.err() + Files.readString(json))
                .contains("given *** ***")
                .doesNotContain("harbour", "lighthouse");
        assertThat(Invocation.of("run", "--config", config, "--json", key.toString())
                        .err())
                .contains("a file that --config refers to");
    }

    @Test
    void commandLineSuppliesTheVariablesOfAUrlEntry() throws IOException {
        Path config =
                write(Map.of("a", Map.of("httpUrl", "http://127.0.0.1/mcp", "headers", Map.of("X-Team", "$TEAM"))));

        assertThat(targetOf(config, "TEAM=harbour").credentials()).containsExactly("harbour");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> targetOf(config, "TEAM=harbour", "UNUSED=1"))
                .withMessageContaining("--env and --cwd are for a server that the kit starts");
    }

    private static Target targetOf(Path config, String... variables) {
        List<String> headers = List.of("Content-Type: application/json");
        return new ServerArguments(
                        List.of(), null, headers, Login.NONE, config, null, List.of(variables), null, Map.of())
                .target();
    }

    @Test
    void wrongUsageIsNamed() throws IOException {
        String config = write(Map.of("weather", Map.of("command", "node"))).toString();

        assertThat(Invocation.of("run", "--config", config, "--server", "wether")
                        .err())
                .contains("no server named 'wether'. Choose from: weather.");
        assertThat(Invocation.of("run", "--config", config, "--", "node").err()).contains("--config names the server");
        assertThat(Invocation.of("run", "--server", "weather").err()).contains("--server needs --config");
        assertThat(Invocation.of("run", "--config", "nonesuch.json").err()).contains("nonesuch.json does not exist");
    }

    private Path write(Map<String, ?> servers) throws IOException {
        return Files.writeString(
                folder.resolve("mcp.json"), new ObjectMapper().writeValueAsString(Map.of("mcpServers", servers)));
    }
}
