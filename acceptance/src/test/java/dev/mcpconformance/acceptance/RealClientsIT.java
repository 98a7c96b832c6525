package dev.mcpconformance.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients through both forms of trace, and what their users see of a faulty server. */
@Timeout(300)
@Execution(ExecutionMode.CONCURRENT)
class RealClientsIT {
    private static final int PATIENCE = 60;

    /** Only for a call that is meant to hang. */
    private static final int UNTIL_HUNG = 4;

    private static final List<String> KIT = words(Checkout.ROOT.resolve("mcp-conformance"));
    private static final String FILE = "calls.jsonl";

    @TempDir
    Path folder;

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void endProcesses() {
        started.forEach(Process::destroyForcibly);
    }

    private static List<String> words(Object... parts) {
        return Stream.of(parts)
                .<Object>flatMap(part -> part instanceof List<?> list ? list.stream() : Stream.of(part))
                .map(Object::toString)
                .toList();
    }

    private static List<String> faulty(String fault) {
        return words(Checkout.java(ReferenceServer.class.getName()), "--revision", "2025-11-25", "--fault", fault);
    }

    private static List<String> tapped(List<String> server) {
        return words("stdio", KIT, "trace", "--out", FILE, "--", server);
    }

    private Shell.Ran run(Shell shell, List<String> command) {
        return shell.run("\"$@\"", command.toArray());
    }

    private String client(Shell shell, String name, int seconds, List<String> server) {
        return run(shell, words("node", Checkout.ROOT.resolve("fixtures/node/client.mjs"), name, seconds, server))
                .expect(0)
                .output()
                .lines()
                .filter(line -> line.startsWith("{\"outcome\""))
                .findFirst()
                .orElseThrow();
    }

    private Shell.Ran audit(Object... options) {
        return run(Shell.in(folder), words(KIT, "audit", FILE, List.of(options)));
    }

    /** Returns the first line of its stderr that has this text. */
    private String start(List<String> command, String ready) throws IOException {
        Path log = Files.createTempFile(folder, "stderr", ".txt");
        started.add(new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start());
        return await().atMost(Duration.ofSeconds(PATIENCE))
                .until(
                        () -> Files.readString(log)
                                .lines()
                                .filter(line -> line.contains(ready))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private String throughProxy(String name, int seconds, String transport, Object url) throws Exception {
        String address = start(words(KIT, "trace", "--out", FILE, "--url", url, "--listen", 0), "Ctrl-C")
                .replaceAll(".*(http://\\S+).*", "$1");
        String seen = client(Shell.in(folder), name, seconds, words(transport, address));
        Process proxy = started.get(started.size() - 1);
        proxy.destroy();
        proxy.waitFor();
        return seen;
    }

    @ParameterizedTest
    @ValueSource(strings = {"sdk", "ai-sdk"})
    void worksThroughTheTap(String name) {
        assertThat(client(Shell.in(folder), name, PATIENCE, tapped(RealServer.EVERYTHING.stdioCommand())))
                .contains("answered: Echo: hello");
        assertThat(audit().expect(0).output()).contains("tools/call echo").doesNotContain("client's fault");
    }

    @ParameterizedTest
    @CsvSource({"sdk,http", "ai-sdk,http", "sdk,sse", "ai-sdk,sse"})
    void worksThroughTheProxy(String name, String transport) throws Exception {
        RealServer.HttpLaunch launch = (transport.equals("sse")
                        ? RealServer.EVERYTHING.httpWithSse()
                        : RealServer.EVERYTHING.streamableHttp())
                .orElseThrow();
        String port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = Integer.toString(free.getLocalPort());
        }
        start(
                launch.command().stream()
                        .map(word -> word.replace("{port}", port))
                        .toList(),
                "on port");
        assertThat(throughProxy(name, PATIENCE, transport, launch.url().replace("{port}", port)))
                .contains("answered: Echo: hello");
        assertThat(audit().expect(0).output())
                .containsPattern("tools/call echo +(\\d) +\\1 ")
                .contains("(" + transport + ", ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sdk", "ai-sdk"})
    void aFaultBehindTheProxyIsNamed(String name) throws Exception {
        try (HttpServer server = ReferenceServer.of("--revision", "2025-11-25", "--fault", "id-off-by-one")
                .listen()) {
            assertThat(throughProxy(name, UNTIL_HUNG, "http", server.url())).doesNotContain("answered");
        }
        assertThat(audit().expect(1).output()).contains("FAIL id.echo", "off by one");
    }

    @Test
    void aCallThatHangsIsNamed() {
        assertThat(client(Shell.in(folder), "sdk", 2 * UNTIL_HUNG, tapped(faulty("tool-call-hang"))))
                .contains("hung");
        assertThat(audit("--timeout", UNTIL_HUNG + "s").expect(1).output())
                .containsPattern("tools/call echo .* never answered")
                .contains("FAIL response.missing");
    }

    /** The last two columns are what the client's user saw, and the one before is what the kit says of that. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            id-off-by-one               | reports "Received a response for an unknown message ID" and the call hangs | hung            | unknown message ID
            reply-twice                 | reports "Received a response for an unknown message ID" and goes on        | answered: hello | unknown message ID
            integer-id-stringified      | takes the id for the same number, and the call succeeds                    | answered: hello | "errors":[]
            id-float                    | takes the id for the same number, and the call succeeds                    | answered: hello | "errors":[]
            opening-zero-nulled         | refuses the reply as invalid and the call hangs                            | hung            | invalid_union
            jsonrpc-1.0                 | refuses the reply as invalid and the call hangs                            | hung            | invalid_union
            every-notification-answered | refuses the reply as invalid and goes on                                   | answered: hello | invalid_union
            """)
    void theStatedEffectOnTheAiSdkIsTheRealOne(String fault, String stated, String outcome, String error) {
        String seen = client(
                Shell.in(folder).with("NO_DISCOVERY", 1),
                "ai-sdk",
                outcome.equals("hung") ? 2 * UNTIL_HUNG : PATIENCE,
                tapped(faulty(fault)));
        assertThat(seen).contains("\"outcome\":\"" + outcome, error);
        assertThat(audit().expect(1).output()).contains("@ai-sdk/mcp " + stated);
    }

    @Test
    void soIsThatOfAnErrorWithoutAnId() {
        List<String> server =
                words("sh", "-c", "\"$@\" | sed -u 's/\"id\":null,//'", "sh", faulty("every-notification-answered"));
        assertThat(client(Shell.in(folder).with("NO_DISCOVERY", 1), "ai-sdk", PATIENCE, tapped(server)))
                .contains("answered: hello", "without a message ID");
        assertThat(audit().expect(1).output())
                .contains("@ai-sdk/mcp reports \"Received a response without a message ID\" and goes on");
    }
}
