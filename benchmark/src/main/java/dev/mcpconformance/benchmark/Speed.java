package dev.mcpconformance.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Runs the kit and its yardsticks in turn, and prints medians and ratios. The argument is the number of rounds. */
public final class Speed {
    private static final String SERVERS = "fixtures/node/node_modules/@modelcontextprotocol/";
    private static final String INITIALIZE = """
            {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",\
            "capabilities":{},"clientInfo":{"name":"benchmark","version":"1"}}}""";

    /** The default of {@code --timeout}. */
    private static final double TIMEOUT_SECONDS = 10;

    private final int rounds;

    private Speed(int rounds) {
        this.rounds = rounds;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Speed speed = new Speed(args.length == 0 ? 7 : Integer.parseInt(args[0]));
        System.out.println("| Run | Time | Peak memory | Against | Time | Peak memory | Time ratio | Memory ratio |");
        System.out.println("|---|---|---|---|---|---|---|---|");
        speed.againstTheOfficialSuite();
        List<String> memory = List.of("node", absolute(SERVERS + "server-memory/dist/index.js"));
        speed.compare(
                Contender.of("server-memory over stdio", kit(memory), 0, 1),
                new Contender("one bare start", memory, INITIALIZE, Set.of(0)));
        speed.compare(reference("every id wrong", 1, "--fault", "id-counter"), reference("no id wrong", 0));
        Contender clean = reference("no fault", 0);
        speed.compare(reference("digits coerced", 1, "--fault", "digits-coerced"), clean);
        speed.compare(reference("a fault on one method", 1, "--fault", "jsonrpc-missing-on-prompts-get"), clean);
        speed.compare(
                reference("100 tools that are explored", 0, "--variant", "tools-100"),
                reference("10 such tools", 0, "--variant", "tools-10"));

        // These take long, and their ratios need no precision.
        Speed once = new Speed(1);
        once.compare(
                reference("10,000 tools", 0, "--variant", "tools-10000"),
                reference("1,000 tools", 0, "--variant", "tools-1000"));
        once.compare(
                reference("a 20 MiB result", 0, "--variant", "result-20mib"),
                reference("a 2 MiB result", 0, "--variant", "result-2mib"));
        once.compare(reference("5,000 large tools", 0, "--variant", "many-large-tools"), clean);
        once.countTimeouts(reference("one hang", 1, "--fault", "tool-call-hang"), clean);
    }

    private void againstTheOfficialSuite() throws IOException, InterruptedException {
        int port = freePort();
        String url = "http://127.0.0.1:" + port + "/mcp";
        Process server = new ProcessBuilder(
                        "node",
                        "-r",
                        absolute("fixtures/node/loopback.cjs"),
                        SERVERS + "server-everything/dist/index.js",
                        "streamableHttp",
                        "--port",
                        Integer.toString(port))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            if (server.errorReader(UTF_8).lines().noneMatch(line -> line.contains("listening"))) {
                throw new IllegalStateException("server-everything did not start");
            }
            String official = absolute("benchmark/target/official");
            compare(
                    Contender.of(
                            "server-everything over HTTP",
                            List.of(absolute("mcp-conformance"), "run", "--url", url),
                            0,
                            1),
                    Contender.of(
                            "the official suite",
                            List.of(
                                    official + "/env/bin/node",
                                    official + "/node_modules/.bin/conformance",
                                    "server",
                                    "--url",
                                    url),
                            0,
                            1));
        } finally {
            server.destroyForcibly().waitFor();
        }
    }

    private void compare(Contender kit, Contender yardstick) throws IOException, InterruptedException {
        printRow(kit, yardstick, (time, other) -> String.format(Locale.ROOT, "%.2f", time / other));
    }

    /** A hang costs waiting, which a ratio to a short run would not show. */
    private void countTimeouts(Contender hanging, Contender clean) throws IOException, InterruptedException {
        printRow(
                hanging,
                clean,
                (time, other) -> String.format(Locale.ROOT, "%.1f timeouts more", (time - other) / TIMEOUT_SECONDS));
    }

    private void printRow(Contender kit, Contender yardstick, BiFunction<Double, Double, String> relateTimes)
            throws IOException, InterruptedException {
        // The runs for memory come first, and also warm the file cache.
        double kitMemory = kit.peakMebibytes();
        double otherMemory = yardstick.peakMebibytes();
        double[] kitTimes = new double[rounds];
        double[] otherTimes = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            kitTimes[round] = kit.seconds();
            otherTimes[round] = yardstick.seconds();
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %.2f s | %.0f MiB | %s | %.2f s | %.0f MiB | %s | %.2f |%n",
                kit.name(),
                median(kitTimes),
                kitMemory,
                yardstick.name(),
                median(otherTimes),
                otherMemory,
                relateTimes.apply(median(kitTimes), median(otherTimes)),
                kitMemory / otherMemory);
    }

    private static Contender reference(String name, int status, String... arguments) {
        List<String> server = List.of(
                "java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                absolute("conformance-cli/target/mcp-conformance.jar"),
                "dev.mcpconformance.fixtures.reference.ReferenceServer");
        return Contender.of(
                "reference server, " + name,
                kit(Stream.concat(server.stream(), Stream.of(arguments)).toList()),
                status);
    }

    private static List<String> kit(List<String> server) {
        return Stream.concat(Stream.of(absolute("mcp-conformance"), "run", "--"), server.stream())
                .toList();
    }

    private static double median(double[] values) {
        return Arrays.stream(values)
                .sorted()
                .skip(values.length / 2)
                .findFirst()
                .orElseThrow();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static String absolute(String path) {
        return Path.of(path).toAbsolutePath().toString();
    }
}
