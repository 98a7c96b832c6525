package dev.mcpconformance.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeFileTest {
    @TempDir
    Path folder;

    @Test
    void failedWriteLeavesTheOldFileAndNoDraft() throws IOException {
        Path file = Files.writeString(folder.resolve("report.xml"), "old");

        assertThatThrownBy(() -> new WholeFile(file).write(out -> {
                    out.write("half");
                    throw new IOException("No space left on device");
                }))
                .hasMessageContaining("No space left");

        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("report.xml");
    }

    @Test
    void linkIsFollowedNotReplaced() throws IOException {
        Path file = Files.writeString(folder.resolve("report.xml"), "old");
        Path link = Files.createSymbolicLink(folder.resolve("latest.xml"), file);

        new WholeFile(link).write(out -> out.write("new"));

        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("new");
    }
}
