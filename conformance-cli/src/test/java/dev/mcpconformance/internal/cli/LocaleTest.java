package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocaleTest {
    private static final String CONFIG = """
            {"servers": {"a": {"command": "sh", "args": ["-c", "echo $WORD $LC_ALL >seen"], "env": {"WORD": "pässwort"}}}}""";

    @TempDir
    Path folder;

    @Test
    void argumentThatJavaCouldNotReadIsRefused() {
        Invocation run = Invocation.of("run", "--env", "WORD=p\uFFFD\uFFFDsswort", "--", "sh");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("Argument 3", "LC_ALL=C.UTF-8").doesNotContain("sswort");
    }

    @Test
    void valueThatTheLocaleCannotPassOnIsRefused() throws Exception {
        assertThat(run("LC_ALL=C")).contains("The variable WORD has a character", "LC_ALL=C.UTF-8");
        assertThat(folder.resolve("seen")).doesNotExist();
    }

    @Test
    void serverGetsTheValueWholeAndTheLocaleThatTheScriptReplaced() throws Exception {
        run("LC_ALL=C.UTF-8", "JAVA_TOOL_OPTIONS=-Dmcp-conformance.users-locale=POSIX");

        assertThat(Files.readString(folder.resolve("seen"))).isEqualTo("pässwort POSIX\n");
    }

    /** Returns what the kit wrote to stderr. */
    private String run(String... variables) throws Exception {
        Files.writeString(folder.resolve("mcp.json"), CONFIG);
        List<String> command = new ArrayList<>(List.of("env"));
        command.addAll(List.of(variables));
        command.addAll(KitProcess.java(Main.class, "run", "--config", "mcp.json"));
        try (KitProcess kit = new KitProcess(folder, command)) {
            assertThat(kit.status()).isEqualTo(2);
            return kit.stderr();
        }
    }
}
