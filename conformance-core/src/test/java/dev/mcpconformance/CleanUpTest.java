package dev.mcpconformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.proof.Reference;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inside a user's test JVM, a run leaves no process, thread or socket. */
@Isolated
class CleanUpTest {
    private static final ConformanceOptions OPTIONS = Reference.OPTIONS
            .revisions("2025-11-25")
            .only("tools.list", "concurrency.one-write")
            .timeout(Duration.ofSeconds(1))
            .maxConfirmations(1)
            .maxShrinks(1);

    /** At its first use of sockets, the JDK opens one of its own for good. */
    @BeforeAll
    static void useASocket() throws IOException {
        new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ignores-sigterm", "endless-line", "stops-reading"})
    void afterStdio(String fault) {
        assertNothingIsLeftBy(ServerUnderTest.mainClass(ReferenceServer.class, "--fault", fault));
    }

    @ParameterizedTest
    @ValueSource(strings = {"endless-notifications", "endless-stream"})
    void afterHttp(String fault) {
        assertNothingIsLeftBy(ServerUnderTest.url("http://127.0.0.1:{port}/mcp")
                .startedBy(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        ReferenceServer.class.getName(),
                        "--fault",
                        fault,
                        "--http",
                        "{port}"));
    }

    private static void assertNothingIsLeftBy(ServerUnderTest server) {
        List<ProcessHandle> processes = ProcessHandle.current().descendants().toList();
        Set<String> channels = openChannels();

        assertThat(Conformance.run(server, OPTIONS).results())
                .anyMatch(result -> result.check().equals("tools.list"));

        assertThat(ProcessHandle.current().descendants().toList()).isSubsetOf(processes);
        await().untilAsserted(() -> {
            assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("mcp-conformance"));
            assertThat(openChannels()).allMatch(channels::contains);
        });
    }

    /** Sockets and pipes. Only Linux shows them. */
    private static Set<String> openChannels() {
        return Stream.ofNullable(new File("/proc/self/fd").listFiles())
                .flatMap(Stream::of)
                .map(descriptor -> {
                    try {
                        return Files.readSymbolicLink(descriptor.toPath()).toString();
                    } catch (IOException closedMeanwhile) {
                        return "";
                    }
                })
                .filter(target -> target.matches("(socket|pipe):.*"))
                .collect(Collectors.toSet());
    }
}
