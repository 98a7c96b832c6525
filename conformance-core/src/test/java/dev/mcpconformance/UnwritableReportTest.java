package dev.mcpconformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnwritableReportTest {
    private static final ConformanceOptions OPTIONS =
            ConformanceOptions.defaults().revisions("2025-11-25").only("id.zero");

    @TempDir
    Path folder;

    @Test
    void reportOnAFullDiskIsAnErrorBesideTheOtherResults() {
        Path json = folder.resolve("report.json");

        RunResults run = Conformance.run(
                ServerUnderTest.streams(ReferenceServer.of()::serve),
                OPTIONS.junitXml(Path.of("/dev/full")).json(json));

        assertThat(run.results()).extracting(CheckResult::verdict).containsExactly(Verdict.PASS, Verdict.ERROR);
        assertThat(run.results().get(1).message()).contains("Cannot write /dev/full");
        assertThat(json).isNotEmptyFile();
    }

    @Test
    void reportMayNotReplaceTheServersScript() {
        ServerUnderTest server = ServerUnderTest.command("sh", "server.sh").withWorkingDirectory(folder);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Conformance.run(server, OPTIONS.json(folder.resolve("server.sh"))))
                .withMessageContaining("in the server's command");
    }
}
