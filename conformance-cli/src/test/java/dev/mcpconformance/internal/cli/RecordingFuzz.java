package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Any file is audited, or refused in a message for users. */
public final class RecordingFuzz {
    private RecordingFuzz() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
        Path file = Files.write(Path.of("input.jsonl"), bytes);

        Invocation audit = Invocation.of("audit", file.toString());

        assertThat(audit.out() + audit.err()).doesNotContain("defect of the kit");
    }
}
