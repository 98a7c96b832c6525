package dev.mcpconformance.internal.trace;

import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.recording.Track;
import dev.mcpconformance.internal.threads.Daemons;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Stands in for a stdio server: it runs the real one, and passes on its bytes, the end of input and its exit status. */
public final class Tap {
    private static final Duration LAST_OUTPUT = Duration.ofMillis(300);

    /** Ctrl-C goes to the server and to the tap at once, and the server may be the first to act on it. */
    private static final Duration SAME_SIGNAL = Duration.ofMillis(150);

    /** The streams by which the client talks to what it takes for the server. */
    public record ClientStreams(InputStream in, OutputStream out, OutputStream err) {}

    private final Process server;
    private final Track track;
    private final CountDownLatch hungUp = new CountDownLatch(1);
    private final AtomicBoolean ended = new AtomicBoolean();

    public Tap(Process server, Track track) {
        this.server = server;
        this.track = track;
    }

    /** Returns the server's exit status, once its output has been passed on. */
    public int run(ClientStreams client) throws InterruptedException {
        Pump errors = new Pump(server.getErrorStream(), client.err())
                .start("stderr", (bytes, length) -> track.data(Source.STDERR, bytes, length), end -> {});
        new Pump(client.in(), server.getOutputStream())
                .start("input", (bytes, length) -> track.data(Source.CLIENT, bytes, length), end -> {
                    if (end == Pump.End.SOURCE_ENDED) {
                        hangUp("closed the server's input");
                    }
                });
        Pump output = new Pump(server.getInputStream(), client.out())
                .start("output", (bytes, length) -> track.data(Source.SERVER, bytes, length), end -> {
                    if (end == Pump.End.SOURCE_ENDED) {
                        // Before the client learns of it and hangs up, which would excuse the server.
                        noteEnd(errors);
                    } else {
                        hangUp("stopped reading");
                    }
                });
        int status = server.waitFor();
        while (!output.awaitDry(LAST_OUTPUT)) {
            // The client reads slowly. An orphan that merely holds the pipe open is not waited for.
        }
        noteEnd(errors);
        return status;
    }

    /** Passes a signal on, by its name without SIG. */
    public void signal(String name) {
        if (Signals.ENDING.contains(name)) {
            hangUp("sent SIG" + name);
        }
        Signals.send(name, server.toHandle());
    }

    private void hangUp(String how) {
        track.note(new Fact.HungUp(how));
        hungUp.countDown();
    }

    private void noteEnd(Pump errors) {
        if (!ended.getAndSet(true)) {
            errors.awaitDry(LAST_OUTPUT);
            Daemons.await(hungUp, SAME_SIGNAL);
            track.note(new Fact.Ended(hasExited() ? "exited with status " + server.exitValue() : "closed its stdout"));
        }
    }

    private boolean hasExited() {
        try {
            return server.waitFor(LAST_OUTPUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
