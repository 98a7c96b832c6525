package dev.mcpconformance.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A program to time from start to exit.
 *
 * @param input a line to send and await the answer to before its input is closed, or empty
 * @param statuses the exit statuses of a run that counts
 */
record Contender(String name, List<String> command, String input, Set<Integer> statuses) {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

    static Contender of(String name, List<String> command, Integer... statuses) {
        return new Contender(name, command, "", Set.of(statuses));
    }

    double seconds() throws IOException, InterruptedException {
        long start = System.nanoTime();
        finish(start());
        return (System.nanoTime() - start) / 1e9;
    }

    /** Of the process itself, without those that it starts. It takes a run of its own, since watching costs time. */
    double peakMebibytes() throws IOException, InterruptedException {
        Process process = start();
        long kibibytes = 0;
        do {
            kibibytes = Math.max(kibibytes, peakSoFar(process));
        } while (!process.waitFor(5, TimeUnit.MILLISECONDS));
        finish(process);
        return kibibytes / 1024.0;
    }

    private static long peakSoFar(Process process) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
            return peak.find() ? Long.parseLong(peak.group(1)) : 0;
        } catch (IOException ended) {
            return 0;
        }
    }

    private Process start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(new File("benchmark/target"))
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment()
                .put(
                        "MEMORY_FILE_PATH",
                        Path.of("benchmark/target/memory.jsonl")
                                .toAbsolutePath()
                                .toString());
        Process process = (input.isEmpty() ? builder.redirectOutput(ProcessBuilder.Redirect.DISCARD) : builder).start();
        try (Writer in = process.outputWriter(UTF_8)) {
            if (!input.isEmpty()) {
                in.append(input).append('\n').flush();
                requireNonNull(process.inputReader(UTF_8).readLine(), name + " did not answer");
            }
        }
        return process;
    }

    private void finish(Process process) throws InterruptedException {
        if (!statuses.contains(process.waitFor())) {
            throw new IllegalStateException(name + " ended with status " + process.exitValue() + ": " + command);
        }
    }
}
