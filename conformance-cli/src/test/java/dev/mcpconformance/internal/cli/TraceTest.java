package dev.mcpconformance.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
@Timeout(120)
class TraceTest {
    @TempDir
    Path folder;

    private KitProcess trace(List<String> server, String... options) throws IOException {
        return KitProcess.start(
                folder,
                Stream.of(List.of("trace", "--out", "calls.jsonl"), List.of(options), List.of("--"))
                        .flatMap(List::stream)
                        .toList(),
                server);
    }

    private static List<String> shell(String script) {
        return List.of("sh", "-c", script);
    }

    private Invocation audit() {
        return Invocation.of("audit", folder.resolve("calls.jsonl").toString());
    }

    @Test
    void passesOnTheEndOfInputStderrAndTheExitStatus() throws Exception {
        try (KitProcess tap = trace(shell("cat; echo last; echo complaint >&2; exit 7"))) {
            tap.send("first");
            tap.process.getOutputStream().close();
            assertThat(List.of(tap.readLine(), tap.readLine())).containsExactly("first", "last");
            assertThat(tap.readLine()).isNull();
            assertThat(tap.status()).isEqualTo(7);
            assertThat(tap.stderr()).contains("complaint\n");
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("calls.jsonl"))))
                .isEqualTo("rw-------");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "USR1"})
    void passesOnASignal(String signal) throws Exception {
        try (KitProcess tap =
                trace(shell("trap 'echo caught; exit 9' " + signal + "; echo ready; while :; do sleep 0.1; done"))) {
            assertThat(tap.readLine()).isEqualTo("ready");
            new ProcessBuilder(shell("kill -s " + signal + " " + tap.process.pid()))
                    .start()
                    .waitFor();
            assertThat(tap.readLine()).isEqualTo("caught");
            assertThat(tap.status()).isEqualTo(9);
        }
    }

    @Test
    void showsAHangLiveAndItsRecordingSurvivesAKill() throws Exception {
        try (KitProcess tap =
                trace(KitProcess.java(ReferenceServer.class, "--fault", "tools-list-ignored"), "--timeout", "500ms")) {
            tap.send(Script.INITIALIZE);
            assertThat(tap.readLine()).contains("serverInfo");
            tap.send("{'jsonrpc':'2.0','method':'notifications/initialized'}");
            tap.send("{'jsonrpc':'2.0','id':'b','method':'tools/list'}");
            await().atMost(KitProcess.PATIENCE)
                    .untilAsserted(
                            () -> assertThat(tap.stderr()).containsPattern("tools/list +\"b\" +- .* <- OVERDUE"));
            assertThat(tap.stderr()).containsPattern("initialize +0 +0 +[\\d.]+ m?s");
            List<ProcessHandle> server = tap.process.descendants().toList();
            tap.process.destroyForcibly().waitFor();
            server.forEach(ProcessHandle::destroyForcibly);
        }
        assertThat(audit().out()).contains("never answered", "FAIL response.missing", "breaks off");
    }

    @Test
    void aServerThatDiesIsBlamedThoughItsClientThenHangsUp() throws Exception {
        try (KitProcess tap = trace(shell("read line; echo out of memory >&2; exit 3"), "--log", "live.txt")) {
            tap.send(Script.INITIALIZE);
            assertThat(tap.readLine()).isNull();
            tap.process.getOutputStream().close();
            assertThat(tap.status()).isEqualTo(3);
            assertThat(tap.stderr()).doesNotContain("initialize");
        }
        assertThat(folder.resolve("live.txt")).content().containsPattern("initialize .*never answered");
        assertThat(audit().out()).contains("exited with status 3 and never answered initialize", "out of memory");
    }

    @Test
    void aFullDiskLeavesAGapAndTheTrafficWhole() throws Exception {
        List<String> command = Stream.of(
                        shell("ulimit -f 16; exec \"$@\""),
                        List.of("sh"),
                        KitProcess.java(Main.class, "trace", "--out", "calls.jsonl", "--log", "/dev/null", "--", "cat"))
                .flatMap(List::stream)
                .toList();
        try (KitProcess tap = new KitProcess(folder, command)) {
            for (int line = 0; line < 200; line++) {
                tap.send("line " + line + " " + "x".repeat(100));
                assertThat(tap.readLine()).startsWith("line " + line + " ");
            }
            tap.process.getOutputStream().close();
            assertThat(tap.status()).isZero();
            assertThat(tap.stderr()).containsOnlyOnce("Recording has stopped");
        }
        assertThat(audit().out()).contains("The recording ends in a gap");
    }

    @Test
    void refusesWrongUsageBeforeAnyTraffic() {
        String out = folder.resolve("calls.jsonl").toString();
        assertThat(Invocation.of("trace", "--out", out).err()).contains("either a command or --url");
        assertThat(Invocation.of("trace", "--out", out, "--url", "http://127.0.0.1:1/mcp")
                        .err())
                .contains("--listen");
        assertThat(Invocation.of("trace", "--out", out, "--url", "http://me:pass@127.0.0.1:1/mcp", "--listen", "0")
                        .err())
                .contains("adds no credentials");
        assertThat(Invocation.of("trace", "--out", folder.toString(), "--", "cat")
                        .err())
                .contains("it is a directory");
        assertThat(Invocation.of("trace", "--out", "/dev/stdout", "--", "cat").err())
                .contains("stdout belongs to the client");
        assertThat(folder).isEmptyDirectory();
    }
}
