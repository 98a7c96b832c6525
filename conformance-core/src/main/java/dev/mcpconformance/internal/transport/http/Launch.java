package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.ListeningProcess;
import dev.mcpconformance.internal.transport.TransportLimits;
import dev.mcpconformance.internal.wire.Unreachable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A server that the kit starts and then reaches at a URL. One process serves the whole run, unless it ends. */
final class Launch {
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration TIME_TO_EXIT = Duration.ofMillis(500);

    private final CommandTarget command;
    private final TransportLimits limits;
    private volatile @Nullable ListeningProcess process;

    /** Each argument, and the value of each added variable, is {@code filled} in. */
    Launch(CommandTarget template, UnaryOperator<String> filled, TransportLimits limits) {
        Map<String, String> environment = new HashMap<>(template.addedEnvironment());
        environment.replaceAll((name, value) -> filled.apply(value));
        this.command = new CommandTarget(
                template.command().stream().map(filled).toList(),
                environment,
                template.directory(),
                template.description());
        this.limits = limits;
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException("No port is free: " + e.getMessage(), e);
        }
    }

    /** Returns once the server takes connections. */
    void ensureListening(Dialer dialer) throws IOException {
        boolean listening = dialer.isListening();
        if (listening && process == null) {
            throw new Unreachable("Something already listens on " + dialer.firstHop()
                    + ", so the command was not started. Stop it, or write {port} in the URL and in the command.");
        }
        if (!listening) {
            end();
            ListeningProcess started = ListeningProcess.start(command, limits.stderrBytes());
            process = started;
            awaitListening(started, dialer);
        }
    }

    private void awaitListening(ListeningProcess started, Dialer dialer) throws IOException {
        long start = System.nanoTime();
        while (!dialer.isListening()) {
            Optional<String> exit = started.awaitExit(POLL);
            if (exit.isPresent()) {
                throw new Unreachable(
                        "The server " + exit.get()
                                + " before it listened at the URL. Check that its command works by itself, and that it serves HTTP.",
                        "",
                        started.output());
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("The run was interrupted.");
            }
            if (System.nanoTime() - start > limits.startupTimeout().toNanos()) {
                throw new Unreachable(
                        "The server did not listen on " + dialer.firstHop()
                                + ". Check that it takes the port from its command, and which address it binds. If it is only slow to start, raise --startup-timeout.",
                        "",
                        started.output());
            }
        }
    }

    /** How the process ended, if it has or is about to. */
    Optional<String> exit() {
        return Optional.ofNullable(process).flatMap(started -> started.awaitExit(TIME_TO_EXIT));
    }

    String output() {
        return Optional.ofNullable(process).map(ListeningProcess::output).orElse("");
    }

    void end() {
        Optional.ofNullable(process).ifPresent(ListeningProcess::end);
    }
}
