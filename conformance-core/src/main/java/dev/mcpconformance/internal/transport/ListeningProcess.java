package dev.mcpconformance.internal.transport;

import dev.mcpconformance.internal.threads.Daemons;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A server's process that is reached over a socket. Its stdout and stderr are both only logs. */
public final class ListeningProcess {
    private final ProcessTree tree;
    private final Tail output;
    private final Thread reader;

    private ListeningProcess(ProcessTree tree, int outputBytes) {
        this.tree = tree;
        this.output = new Tail(outputBytes);
        this.reader = Daemons.start("output", () -> output.drain(tree.root().getInputStream()));
    }

    public static ListeningProcess start(CommandTarget command, int outputBytes) throws IOException {
        return new ListeningProcess(ServerProcess.launch(command, true), outputBytes);
    }

    /** Waits this long at most, and says how the process ended if it has. */
    public Optional<String> awaitExit(Duration wait) {
        Process process = tree.root();
        try {
            if (!process.waitFor(wait.toNanos(), TimeUnit.NANOSECONDS)) {
                return Optional.empty();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
        Daemons.join(reader, Duration.ofMillis(300));
        return Optional.of("exited with status " + process.exitValue());
    }

    public String output() {
        return output.text();
    }

    public void end() {
        tree.end();
    }
}
