package dev.mcpconformance.internal.threads;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The kit's threads never keep a JVM alive. */
public final class Daemons {
    private Daemons() {}

    public static Thread start(String job, Runnable work) {
        Thread thread = create(job, work);
        thread.start();
        return thread;
    }

    public static Thread create(String job, Runnable work) {
        Thread thread = new Thread(work, "mcp-conformance-" + job);
        thread.setDaemon(true);
        return thread;
    }

    /** Whether the thread ended in time. */
    public static boolean join(Thread thread, Duration wait) {
        try {
            thread.join(wait.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }

    /** Whether the latch opened in time. */
    public static boolean await(CountDownLatch latch, Duration wait) {
        try {
            return latch.await(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return latch.getCount() == 0;
        }
    }

    public static void removeShutdownHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and finds nothing left.
        }
    }
}
