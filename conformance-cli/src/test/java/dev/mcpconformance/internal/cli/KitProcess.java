package dev.mcpconformance.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mcpconformance.internal.transport.CommandTarget;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The command line in a JVM of its own, for what needs real streams, signals and exit statuses. */
final class KitProcess implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    final Process process;
    private final Path stderr;
    private final BufferedReader stdout;

    KitProcess(Path folder, List<String> command) throws IOException {
        stderr = Files.createTempFile(folder, "stderr", ".txt");
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(stderr.toFile())
                .start();
        stdout = process.inputReader(UTF_8);
    }

    static KitProcess start(Path folder, List<String> options, List<String> server) throws IOException {
        return new KitProcess(
                folder,
                Stream.of(java(Main.class), options, server)
                        .flatMap(List::stream)
                        .toList());
    }

    static List<String> java(Class<?> main, String... arguments) {
        return CommandTarget.ofMainClass(main.getName(), List.of(arguments)).command();
    }

    /** Sends a message that is typed with ' for ". */
    void send(String message) throws IOException {
        process.getOutputStream().write((message.replace('\'', '"') + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    String readLine() throws IOException {
        return stdout.readLine();
    }

    String stderr() throws IOException {
        return Files.readString(stderr);
    }

    void awaitStderr(String text) {
        await().atMost(PATIENCE).until(() -> stderr().contains(text));
    }

    int status() throws InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("it ends")
                .isTrue();
        return process.exitValue();
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }
}
