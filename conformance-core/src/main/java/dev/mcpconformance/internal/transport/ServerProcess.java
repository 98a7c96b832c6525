package dev.mcpconformance.internal.transport;

import dev.mcpconformance.internal.threads.Daemons;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A server's process, with the end of its stderr. */
final class ServerProcess implements LineTransport.Peer {
    private static final Duration LAST_OUTPUT = Duration.ofMillis(300);

    private final ProcessTree tree;
    private final Process process;
    private final Tail stderr;
    private final Thread stderrReader;
    private final CountDownLatch outputEnded = new CountDownLatch(1);

    private ServerProcess(ProcessTree tree, int stderrBytes) {
        this.tree = tree;
        this.process = tree.root();
        this.stderr = new Tail(stderrBytes);
        this.stderrReader = Daemons.start("stderr", () -> stderr.drain(process.getErrorStream()));
        Daemons.start("reaper", this::endOrphansThatHoldThePipes);
    }

    static ServerProcess start(CommandTarget target, int stderrBytes) throws IOException {
        return new ServerProcess(launch(target, false), stderrBytes);
    }

    /** Makes something of a process that is ready to start. */
    interface Starter<T> {
        T start(ProcessBuilder builder) throws IOException;
    }

    static ProcessTree launch(CommandTarget target, boolean oneOutput) throws IOException {
        return launch(target, builder -> ProcessTree.start(builder.redirectErrorStream(oneOutput)));
    }

    static <T> T launch(CommandTarget target, Starter<T> starter) throws IOException {
        NativeText.requirePassable(String.join(" ", target.command()), "The server's command");
        for (Map.Entry<String, String> variable : target.addedEnvironment().entrySet()) {
            NativeText.requirePassable(variable.getKey() + variable.getValue(), "The variable " + variable.getKey());
        }
        List<String> command = new ArrayList<>(target.command());
        command.set(0, Programs.locate(target, File.separatorChar == '\\'));
        ProcessBuilder builder = new ProcessBuilder(command);
        NativeText.restoreLocale(builder.environment());
        builder.environment().putAll(target.addedEnvironment());
        Path directory = target.directory();
        if (directory != null) {
            if (!Files.isDirectory(directory)) {
                throw new IOException("The server's working directory " + directory + " does not exist.");
            }
            builder.directory(directory.toFile());
        }
        try {
            return starter.start(builder);
        } catch (IOException e) {
            throw new IOException(explain(target.description().get(0), e), e);
        }
    }

    private static String explain(String program, IOException e) {
        Throwable reason = e.getCause() == null ? e : e.getCause();
        String words = String.valueOf(reason.getMessage())
                .replaceFirst("^error=\\d+, ", "")
                .strip();
        String advice = program.contains(" ")
                ? "Give the program and each argument as separate words."
                : "Check its path, and that it is executable.";
        return "Cannot start '" + program + "': " + words + ". " + advice;
    }

    @Override
    public InputStream output() {
        return process.getInputStream();
    }

    @Override
    public OutputStream input() {
        return process.getOutputStream();
    }

    @Override
    public String awaitEnd() {
        outputEnded.countDown();
        try {
            if (!process.waitFor(2, TimeUnit.SECONDS)) {
                return "closed its stdout";
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return "closed its stdout";
        }
        Daemons.join(stderrReader, LAST_OUTPUT);
        return "exited with status " + process.exitValue();
    }

    @Override
    public String stderr() {
        return stderr.text();
    }

    @Override
    public void terminate() {
        tree.end();
    }

    private void endOrphansThatHoldThePipes() {
        try {
            process.waitFor();
            if (!outputEnded.await(LAST_OUTPUT.toMillis(), TimeUnit.MILLISECONDS)) {
                tree.end();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
