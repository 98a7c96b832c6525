package dev.mcpconformance.internal.transport;

import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The stdio transport, over the streams of a process or of a server in this JVM. */
final class LineTransport implements Transport {
    /** What stands behind the streams. */
    interface Peer {
        InputStream output();

        OutputStream input();

        /** Says how the server ended. Called when its output has. */
        String awaitEnd();

        String stderr();

        /** Ends the server, and with it its output. */
        void terminate();
    }

    private final Peer peer;
    private final Inbox inbox;
    private final LineWriter writer;
    private final LineFramer framer;
    private final List<Frame> framed = new ArrayList<>();
    private final Thread reader;
    private final AtomicLong pauseNanos = new AtomicLong();

    LineTransport(Peer peer, Inbox inbox, JsonReader json) {
        this.peer = peer;
        this.inbox = inbox;
        this.framer = new LineFramer(json, framed::add);
        this.writer = new LineWriter(peer.input(), inbox.track());
        this.reader = Daemons.start("reader", this::read);
    }

    @Override
    public void send(List<Frame> frames, Delivery delivery) {
        writer.send(frames, delivery);
    }

    @Override
    public void pauseReading(Duration pause) {
        pauseNanos.set(pause.toNanos());
    }

    @Override
    public boolean holdsUnterminatedMessage() {
        synchronized (framer) {
            return framer.holdsUnterminatedMessage();
        }
    }

    @Override
    public String stderr() {
        return peer.stderr();
    }

    @Override
    public void endInput() {
        writer.close();
    }

    @Override
    public void close() {
        peer.terminate();
        writer.abort();
        Daemons.join(reader, Duration.ofMillis(100));
    }

    private void read() {
        try (InputStream output = peer.output()) {
            byte[] chunk = new byte[1 << 16];
            for (int length = output.read(chunk); length >= 0; length = output.read(chunk)) {
                int filled = length;
                inbox.track().ifPresent(track -> track.data(Source.SERVER, chunk, filled));
                frame(() -> framer.accept(chunk, filled));
                LockSupport.parkNanos(pauseNanos.getAndSet(0));
            }
            frame(framer::finish);
        } catch (LimitExceeded | OutOfMemoryError e) {
            inbox.put(new Event.Overflowed(LimitExceeded.behind(e), System.nanoTime()));
            peer.terminate();
        } catch (IOException closed) {
            // A stream that breaks has ended as surely as one that closes.
        }
        long ended = System.nanoTime();
        inbox.put(new Event.Ended(peer.awaitEnd(), peer.stderr(), ended));
    }

    /** Delivers outside the lock: a full inbox waits for the very thread that may ask the framer a question. */
    private void frame(Runnable step) {
        try {
            synchronized (framer) {
                step.run();
            }
        } finally {
            framed.forEach(frame -> inbox.put(new Event.Received(frame)));
            framed.clear();
        }
    }
}
