package dev.mcpconformance.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Windows's rules, on any system's files. */
class ProgramsTest {
    @TempDir
    Path folder;

    @Test
    void onWindowsNpxIsItsCmdFileAndNotTheShellScriptBesideIt() throws IOException {
        program("node js/npx");
        Path cmd = program("node js/npx.cmd");
        CommandTarget npx =
                command("npx").withEnvironment("Path", folder.resolve("empty") + ";\"" + cmd.getParent() + "\"");

        assertThat(Programs.locate(npx, true)).isEqualTo(cmd.toString());
    }

    @Test
    void onWindowsAPathIsTakenFromTheServersDirectory() throws IOException {
        Path cmd = program("bin/tsx.cmd");

        for (String name : List.of("bin/tsx", "bin/tsx.cmd")) {
            assertThat(Path.of(Programs.locate(command(name).withDirectory(folder), true))
                            .normalize())
                    .isEqualTo(cmd);
        }
        assertThat(Programs.locate(command("nonesuch"), true)).isEqualTo("nonesuch");
    }

    @Test
    void elsewhereOnlyAPathThatWasGivenToTheServerIsSearched() throws IOException {
        Path node = program("nvm/node");

        assertThat(Programs.locate(
                        command("node").withEnvironment("PATH", "nvm").withDirectory(folder), false))
                .isEqualTo(node.toString());
        assertThat(Programs.locate(command("node"), false)).isEqualTo("node");
    }

    private static CommandTarget command(String program) {
        return CommandTarget.of(List.of(program));
    }

    private Path program(String name) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.createFile(file).toFile().setExecutable(true);
        return file;
    }
}
