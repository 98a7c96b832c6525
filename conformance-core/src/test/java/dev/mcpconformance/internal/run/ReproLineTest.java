package dev.mcpconformance.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.result.Reproduction;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a server wrote reaches it again through a shell as the same bytes, and runs nothing. */
@DisabledOnOs(OS.WINDOWS)
class ReproLineTest {
    private static final List<String> HOSTILE = List.of(
            "'; touch pwned; '",
            "$(touch pwned) `touch pwned` ${HOME} !! \\c %s %n",
            "é😀\u2028 \\0101 '\\''",
            "##[error]x ::error ::y \u001b[2J\r",
            "x".repeat(5000));

    @Test
    void hostileTextStaysText(@TempDir Path folder) throws Exception {
        CommandTarget echo = CommandTarget.of(List.of("cat"));
        List<String> frames = HOSTILE.stream()
                .map(name -> Json.write(Json.object().put("name", name)))
                .toList();
        ReproLine repro = new ReproLine(echo, Secrets.of(echo));

        // A frame by itself is written in the plainest form that fits it.
        List<Process> shells = new ArrayList<>();
        for (String frame : frames) {
            String line = repro.of(List.of(new Reproduction.Line(
                    Optional.of(Frame.of(frame)), Optional.empty(), Reproduction.Timing.AT_ONCE)));
            assertThat(line).matches("[ -~]{1,300}").isEqualTo(SafeText.of(line));
            shells.add(new ProcessBuilder("sh", "-c", line)
                    .directory(folder.toFile())
                    .start());
        }

        for (int at = 0; at < frames.size(); at++) {
            assertThat(shells.get(at).getInputStream()).hasBinaryContent((frames.get(at) + "\n").getBytes(UTF_8));
        }
        assertThat(folder).isEmptyDirectory();
    }
}
