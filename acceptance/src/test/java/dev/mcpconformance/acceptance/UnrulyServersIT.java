package dev.mcpconformance.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mcpconformance.fixtures.reference.Fault;
import dev.mcpconformance.fixtures.reference.Faults;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Element;

/** Whatever a server does, the packaged kit ends, says why, and leaves nothing behind. */
@Execution(ExecutionMode.CONCURRENT)
class UnrulyServersIT {
    /** Tells a run that never ends from one on a loaded machine. The benchmark measures how long runs take. */
    private static final Duration NEVER = Duration.ofMinutes(3);

    /** The checks that meet these servers' faults. With -Dunruly.whole, each run is a default one, and takes several times as long. */
    private static final String NEEDED =
            "tools.list,tools.call,tools.structured-conforms,tools.unknown,id.string-of-digits,concurrency.one-write,error.unknown-method,stdio.exit-on-eof";

    /** Where there are two exit statuses, it depends on the checks that run, or on whether the timeout or a limit comes first. */
    private static final String SERVERS = """
            --fault never-answers          | stdio http | 2   | --startup-timeout
            --fault exits-at-once          | stdio      | 2   | exited with status 3
            --fault dies-on-listing        | stdio http | 1   | cannot list tools
            --fault stops-reading          | stdio      | 1   | After tools/list
            --fault endless-line           | stdio      | 2   | --max-message
            --fault endless-body           | http       | 2   | --max-message
            --fault endless-event          | http       | 1,2 | tools.list
            --fault endless-stream         | http       | 1   | No reply to tools/list
            --fault endless-log            | stdio      | 2   | --max-transcript
            --fault endless-notifications  | stdio      | 2   | --max-transcript
            --fault endless-notifications  | http       | 1,2 | tools.list
            --fault endless-stderr         | stdio      | 0   | Passed
            --fault endless-pages          | stdio http | 2   | --max-pages
            --fault endless-progress       | stdio http | 2   | deadline
            --fault drips-bytes            | stdio      | 2   | --startup-timeout
            --fault drips-body             | http       | 1   | No reply to tools/list
            --fault deep-json              | stdio http | 2   | --max-nesting
            --fault huge-number            | stdio      | 0   | Passed
            --fault huge-exponent          | stdio      | 0,1 | 1e999999999
            --fault gzip-bomb              | http       | 1   | gzip
            --fault self-referring-schema  | stdio      | 0   | references go more than
            --fault backtracking-pattern   | stdio      | 0   | patterns takes too long
            --fault ignores-sigterm        | stdio      | 0   | still running
            --fault leaves-grandchild      | stdio      | 0   | Passed
            --fault hostile-text           | stdio http | 1   | \\u001b[2j
            --variant tools-10000          | stdio      | 0   | Passed
            --variant many-large-tools     | stdio      | 0   | Passed
            --variant result-20mib         | stdio http | 0   | tools called
            """;

    record Case(List<String> arguments, String transport, List<Integer> statuses, String says) {
        @Override
        public String toString() {
            return arguments.get(1) + " over " + transport;
        }
    }

    @TempDir
    Path folder;

    static Stream<Case> cases() {
        return SERVERS.lines()
                .map(line -> line.split("\\s*\\|\\s*", -1))
                .flatMap(cells -> Stream.of(cells[1].split(" "))
                        .map(transport -> new Case(
                                List.of(cells[0].split(" ")),
                                transport,
                                Stream.of(cells[2].split(","))
                                        .map(Integer::valueOf)
                                        .toList(),
                                cells[3])));
    }

    @Test
    void everyUnrulyServerIsTried() {
        assertThat(Faults.unruly())
                .extracting(Fault::name)
                .isSubsetOf(cases().map(each -> each.arguments().get(1)).toList());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void runEndsAndSaysWhy(Case server) throws Exception {
        assertEndsAndSaysWhy(server, Boolean.getBoolean("unruly.whole"));
    }

    /** Only a whole run has enough results to show what each of them keeps of a long list. */
    @Test
    void defaultRunOnTenThousandToolsFitsTheHeap() throws Exception {
        assertEndsAndSaysWhy(new Case(List.of("--variant", "tools-10000"), "stdio", List.of(0), "Passed"), true);
    }

    private void assertEndsAndSaysWhy(Case server, boolean whole) throws Exception {
        Process kit = start(server, whole);
        try {
            assertThat(kit.waitFor(NEVER.toSeconds(), TimeUnit.SECONDS))
                    .as("the run ends")
                    .isTrue();
        } finally {
            kit.destroy();
        }

        String console = Files.readString(folder.resolve("console.txt"));
        assertThat(kit.exitValue()).as(console).isIn(server.statuses());
        assertThat(console).doesNotContain("\033", "\n::", "##[", "defect of the kit", "OutOfMemory");
        JsonNode json =
                new ObjectMapper().readTree(folder.resolve("report.json").toFile());
        assertThat(console + String.join("\n", json.findValuesAsText("message")))
                .containsIgnoringCase(server.says());
        Element xml = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("report.xml").toFile())
                .getDocumentElement();
        int failed = xml.getElementsByTagName("failure").getLength() > 0 ? 1 : 0;
        assertThat(xml.getElementsByTagName("error").getLength() > 0 ? 2 : failed)
                .isEqualTo(json.at("/summary/exitStatus").asInt())
                .isEqualTo(kit.exitValue());
        assertThat(folder.resolve("report.html")).content(UTF_8).doesNotContain("<script>alert");
        assertThat(processesOfThisRun()).isEmpty();
        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("console.txt", "report.json", "report.xml", "report.html");
    }

    @Test
    void interruptedRunEndsTheWholeTree() throws Exception {
        Process kit = start(
                new Case(
                        List.of(
                                "--fault",
                                "leaves-grandchild",
                                "--fault",
                                "ignores-sigterm",
                                "--fault",
                                "never-answers"),
                        "stdio",
                        List.of(),
                        ""),
                false);
        try {
            await().atMost(NEVER)
                    .until(() -> processesOfThisRun().stream()
                            .anyMatch(process ->
                                    process.info().command().orElse("").endsWith("sleep")));
        } finally {
            // SIGTERM takes the same path as Ctrl-C, which a job in the background is made to ignore.
            kit.destroy();
        }

        assertThat(kit.waitFor(NEVER.toSeconds(), TimeUnit.SECONDS)).isTrue();
        assertThat(processesOfThisRun()).isEmpty();
    }

    private Process start(Case server, boolean whole) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(Checkout.ROOT.resolve("mcp-conformance").toString(), "run"));
        if (server.arguments().contains("--fault")) {
            command.addAll(List.of("--timeout", "2s", "--startup-timeout", "15s"));
        }
        if (!whole) {
            command.addAll(List.of("--revision", "2025-11-25", "--only", NEEDED));
        }
        command.addAll(List.of("--json", "report.json", "--junit-xml", "report.xml", "--html", "report.html"));
        boolean http = server.transport().equals("http");
        command.addAll(http ? List.of("--url", "http://127.0.0.1:{port}/mcp") : List.of());
        command.add("--");
        command.addAll(Checkout.java(ReferenceServer.class.getName()));
        command.addAll(server.arguments());
        command.addAll(http ? List.of("--http", "{port}") : List.of());
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("console.txt").toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("GITHUB_"));
        builder.environment().put("MCP_CONFORMANCE_JAVA_OPTS", "-Djava.io.tmpdir=" + folder);
        return builder.start();
    }

    /** All of them inherit this run's folder as their working directory. */
    private List<ProcessHandle> processesOfThisRun() {
        return ProcessHandle.allProcesses()
                .filter(process -> {
                    try {
                        return Files.isSameFile(Path.of("/proc/" + process.pid() + "/cwd"), folder);
                    } catch (IOException goneOrNotOurs) {
                        return false;
                    }
                })
                .toList();
    }
}
