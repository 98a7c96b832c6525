package dev.mcpconformance.internal.trace;

import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.threads.Daemons;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** Copies one stream to another on a thread of its own. It shows each read to a listener before passing it on. */
final class Pump {
    /** Why a pump stopped. */
    enum End {
        SOURCE_ENDED,
        SINK_CLOSED
    }

    /** Sees the bytes of one read. */
    interface Listener {
        void passing(byte[] bytes, int length);
    }

    private static final long WRITING = Long.MAX_VALUE;

    private final InputStream source;
    private final OutputStream sink;
    private final CountDownLatch over = new CountDownLatch(1);
    private volatile long readingSince = WRITING;

    Pump(InputStream source, OutputStream sink) {
        this.source = source;
        this.sink = sink;
    }

    /** Tells {@code ending} why it stopped, and then passes that on by closing both streams. */
    Pump start(String job, Listener listener, Consumer<End> ending) {
        Daemons.start(job, () -> {
            try {
                ending.accept(copy(listener));
            } finally {
                close(sink);
                close(source);
                over.countDown();
            }
        });
        return this;
    }

    private End copy(Listener listener) {
        byte[] chunk = new byte[1 << 16];
        for (int length = read(chunk); length >= 0; length = read(chunk)) {
            listener.passing(chunk, length);
            try {
                sink.write(chunk, 0, length);
                sink.flush();
            } catch (IOException closed) {
                return End.SINK_CLOSED;
            }
        }
        return End.SOURCE_ENDED;
    }

    private int read(byte[] chunk) {
        readingSince = System.nanoTime();
        try {
            return source.read(chunk);
        } catch (IOException broken) {
            return -1;
        } finally {
            readingSince = WRITING;
        }
    }

    /** Whether it has stopped, or has found nothing to read for so long. */
    boolean awaitDry(Duration quiet) {
        if (Daemons.await(over, quiet)) {
            return true;
        }
        long since = readingSince;
        return since != WRITING && Durations.since(since).compareTo(quiet) >= 0;
    }

    static void close(Closeable stream) {
        try {
            stream.close();
        } catch (IOException alreadyBroken) {
            // It is closed either way.
        }
    }
}
