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
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Inside a user's test JVM, a run leaves no process, thread or socket. */
@Isolated
class CleanUpTest {
    private static final ConformanceOptions OPTIONS = Reference.OPTIONS
            .revisions("2025-11-25")
            .only("tools.list", "concurrency.one-write")
            .timeout(Duration.ofMillis(500))
            .maxConfirmations(1)
            .maxShrinks(1);

    /** At its first use of sockets, the JDK opens one of its own for good. */
    @BeforeAll
    static void useASocket() throws IOException {
        new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).close();
    }

    @Test
    void overEitherTransportAndAsTheIssuer() {
        assertNothingIsLeftBy(Map.of(
                "ignores-sigterm", overStdio("ignores-sigterm"),
                "endless-line", overStdio("endless-line"),
                "stops-reading", overStdio("stops-reading"),
                "endless-notifications", overHttp("--fault", "endless-notifications"),
                "endless-stream", overHttp("--fault", "endless-stream"),
                "--issuer", overHttp("--variant", "jwt", "--issuer", "{issuer}")));
    }

    private static ServerUnderTest overStdio(String fault) {
        return ServerUnderTest.mainClass(ReferenceServer.class, "--fault", fault);
    }

    private static ServerUnderTest overHttp(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return ServerUnderTest.url("http://127.0.0.1:{port}/mcp")
                .startedBy(Stream.concat(
                                Stream.of(
                                        java,
                                        "-XX:TieredStopAtLevel=1",
                                        ReferenceServer.class.getName(),
                                        "--http",
                                        "{port}"),
                                Stream.of(arguments))
                        .toArray(String[]::new))
                .withEnvironment("CLASSPATH", System.getProperty("java.class.path"));
    }

    /** Each server goes by one of its arguments, so its process is looked for as soon as its own run has ended. */
    private static void assertNothingIsLeftBy(Map<String, ServerUnderTest> servers) {
        List<ProcessHandle> processes = ProcessHandle.current().descendants().toList();
        Set<String> channels = openChannels();

        Reference.eachAtOnce(List.copyOf(servers.keySet()), name -> {
            assertThat(Conformance.run(servers.get(name), OPTIONS).results())
                    .anyMatch(result -> result.check().equals("tools.list"));
            assertThat(ProcessHandle.current().descendants())
                    .noneMatch(process -> commandOf(process).contains(name));
        });

        assertThat(ProcessHandle.current().descendants().toList()).isSubsetOf(processes);
        await().untilAsserted(() -> {
            assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("mcp-conformance"));
            assertThat(openChannels()).allMatch(channels::contains);
        });
    }

    /** The JDK cuts a long one short. Only Linux shows it. */
    private static String commandOf(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"));
        } catch (IOException ended) {
            return "";
        }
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
