package dev.mcpconformance.internal.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.threads.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/** A process and all that it starts. They end together, also when this JVM is interrupted. */
final class ProcessTree {
    private static final Path PROC = Path.of("/proc");
    private static final Duration AFTER_A_SIGNAL = Duration.ofSeconds(1);

    /** In the environment of the whole tree, which finds the orphans that are no longer descendants. */
    private final String marker = "MCP_CONFORMANCE_"
            + Long.toHexString(ThreadLocalRandom.current().nextLong()).toUpperCase(Locale.ROOT);

    private final Thread onShutdown = Daemons.create("shutdown", this::killAll);
    private final Set<ProcessHandle> seen = new HashSet<>();
    private @Nullable Process root;
    private boolean ended;

    private ProcessTree() {}

    static ProcessTree start(ProcessBuilder builder) throws IOException {
        ProcessTree tree = new ProcessTree();
        builder.environment().put(tree.marker, "1");
        try {
            tree.launch(builder);
        } catch (IOException e) {
            tree.end();
            throw e;
        }
        return tree;
    }

    /** The hook comes first and shares the lock, so that no moment is left in which Ctrl-C misses the process. */
    private synchronized void launch(ProcessBuilder builder) throws IOException {
        try {
            Runtime.getRuntime().addShutdownHook(onShutdown);
        } catch (IllegalStateException e) {
            throw new IOException("the run was interrupted", e);
        }
        root = builder.start();
        seen.add(root.toHandle());
    }

    synchronized Process root() {
        return requireNonNull(root);
    }

    void end() {
        killAll();
        Daemons.removeShutdownHook(onShutdown);
    }

    private synchronized void killAll() {
        if (ended) {
            return;
        }
        // An interrupted run must still wait for its processes.
        boolean interrupted = Thread.interrupted();
        if (signal(ProcessHandle::destroy)) {
            signal(ProcessHandle::destroyForcibly);
        }
        ended = true;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether any process was left to signal. */
    private boolean signal(Consumer<ProcessHandle> signal) {
        List<ProcessHandle> alive = survivors();
        if (alive.isEmpty()) {
            return false;
        }
        alive.forEach(signal);
        try {
            Awaitility.await()
                    .dontCatchUncaughtExceptions()
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(5))
                    .atMost(AFTER_A_SIGNAL)
                    .until(() -> alive.stream().noneMatch(this::isRunning));
        } catch (ConditionTimeoutException ignoredTheSignal) {
            // A stronger signal follows, if there is one.
        }
        return true;
    }

    private List<ProcessHandle> survivors() {
        seen.addAll(seen.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(ProcessHandle::descendants)
                .toList());
        if (Files.isDirectory(PROC)) {
            ProcessHandle.allProcesses()
                    .filter(process -> procFile(process, "environ").contains(marker))
                    .forEach(seen::add);
        }
        return seen.stream().filter(this::isRunning).toList();
    }

    /** An orphan stays a zombie in a container that has no init process. This JVM reaps the root, so that is waited for. */
    private boolean isRunning(ProcessHandle process) {
        boolean isRoot = root != null && root.pid() == process.pid();
        return process.isAlive() && (isRoot || !procFile(process, "status").contains("State:\tZ"));
    }

    private static String procFile(ProcessHandle process, String name) {
        try {
            return Files.readString(PROC.resolve(process.pid() + "/" + name), ISO_8859_1);
        } catch (IOException goneOrNotOurs) {
            return "";
        }
    }
}
