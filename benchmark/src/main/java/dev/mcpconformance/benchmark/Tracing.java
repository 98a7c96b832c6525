package dev.mcpconformance.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What the tap adds to a round trip, and how audit scales. The argument is the number of rounds. */
public final class Tracing {
    private static final Path TARGET = Path.of("benchmark/target").toAbsolutePath();
    private static final String KIT =
            Path.of("mcp-conformance").toAbsolutePath().toString();
    private static final List<String> SERVER = List.of(
            "java",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            "conformance-cli/target/mcp-conformance.jar",
            "dev.mcpconformance.fixtures.reference.ReferenceServer");
    private static final String OPENING = """
            {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",\
            "capabilities":{},"clientInfo":{"name":"benchmark","version":"1"}}}
            """;
    private static final String OPENED = """
            {"jsonrpc":"2.0","method":"notifications/initialized"}
            """;
    private static final String CALL = """
            {"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"echo","arguments":{"text":"hello"}}}
            """;
    private static final String AGREED = """
            {"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},\
            "serverInfo":{"name":"benchmark","version":"1"}}}
            """;

    @SuppressWarnings("InlineFormatString")
    private static final String REPLY = """
            {"jsonrpc":"2.0","id":%d,"result":{"content":[{"type":"text","text":"hello"}]}}
            """;

    private static final String HEADER = """
            {"format":1,"kind":"mcp-conformance-recording","started":"2026-01-01T00:00:00Z","transport":"stdio",\
            "target":"benchmark","timeoutMillis":10000}
            """;

    private Tracing() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int rounds = args.length == 0 ? 3 : Integer.parseInt(args[0]);
        double[] direct = new double[rounds];
        double[] tapped = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            direct[round] = median(call(SERVER, 5_000));
            tapped[round] = median(call(tap("round-trips.jsonl"), 5_000));
        }
        System.out.printf(
                Locale.ROOT,
                "Median round trip: %.3f ms direct, %.3f ms through the tap, which adds %.3f ms%n",
                median(direct),
                median(tapped),
                median(tapped) - median(direct));
        double small = audit(100_000, rounds);
        double large = audit(1_000_000, rounds);
        System.out.printf(Locale.ROOT, "Ten times the messages take %.1f times as long%n", large / small);
    }

    /** The launcher script gives the kit a heap of 256 MiB. */
    private static double audit(int messages, int rounds) throws IOException, InterruptedException {
        String name = messages + ".jsonl";
        writeRecording(TARGET.resolve(name), messages / 2);
        Contender audit =
                Contender.of("audit", List.of(KIT, "audit", TARGET.resolve(name).toString()), 0);
        double[] seconds = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            seconds[round] = audit.seconds();
        }
        System.out.printf(
                Locale.ROOT,
                "Audit of %,d messages (%d MiB): %.1f s%n",
                messages,
                Files.size(TARGET.resolve(name)) >> 20,
                median(seconds));
        Files.delete(TARGET.resolve(name));
        return median(seconds);
    }

    /** In the documented format, since recording so many real calls would take far longer than auditing them. */
    private static void writeRecording(Path file, int calls) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(HEADER + entry(0, "client", OPENING) + entry(1, "server", AGREED) + entry(2, "client", OPENED));
            for (int call = 1; call <= calls; call++) {
                out.write(entry(2L * call + 1, "client", CALL.formatted(call)));
                out.write(entry(2L * call + 2, "server", REPLY.formatted(call)));
            }
        }
    }

    private static String entry(long millis, String from, String line) {
        return "{\"nanos\":" + millis * 1_000_000 + ",\"connection\":1,\"event\":\"data\",\"from\":\"" + from
                + "\",\"text\":\"" + line.replace("\"", "\\\"").replace("\n", "\\n") + "\"}\n";
    }

    private static List<String> tap(String name) throws IOException {
        Path recording = TARGET.resolve(name);
        Files.deleteIfExists(recording);
        return Stream.concat(Stream.of(KIT, "trace", "--out", recording.toString(), "--"), SERVER.stream())
                .toList();
    }

    /** Calls a tool so many times, one after the other, and returns the milliseconds of each. */
    private static double[] call(List<String> server, int calls) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(server)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        BufferedReader out = process.inputReader(UTF_8);
        double[] millis = new double[calls];
        try (Writer in = process.outputWriter(UTF_8)) {
            in.append(OPENING).flush();
            requireNonNull(out.readLine(), "The server did not open");
            in.append(OPENED).flush();
            for (int call = 0; call < calls; call++) {
                String request = CALL.formatted(call + 1);
                long start = System.nanoTime();
                in.append(request).flush();
                String reply = out.readLine();
                millis[call] = (System.nanoTime() - start) / 1e6;
                if (reply == null || !reply.contains("hello")) {
                    throw new IllegalStateException("The call failed: " + reply);
                }
            }
        }
        process.waitFor();
        return millis;
    }

    private static double median(double[] values) {
        return Arrays.stream(values)
                .sorted()
                .skip(values.length / 2)
                .findFirst()
                .orElseThrow();
    }
}
