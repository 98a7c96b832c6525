package dev.mcpconformance.internal.transport;

import dev.mcpconformance.internal.recording.Track;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.HttpEvent;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Hands events from a transport's threads to the one thread that judges. A full inbox holds the server back. */
public final class Inbox {
    private static final int BUDGET = 4 << 20;
    private static final int COST_OF_AN_EVENT = 512;

    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(BUDGET);
    private final Optional<Track> track;
    private volatile boolean abandoned;

    public Inbox(Optional<Track> track) {
        this.track = track;
    }

    /** Where the transport records this connection's bytes, if the run is recorded. */
    public Optional<Track> track() {
        return track;
    }

    public void put(Event event) {
        if (event instanceof Event.Ended ended) {
            track.ifPresent(recorded -> recorded.ended(ended));
        }
        if (!abandoned) {
            room.acquireUninterruptibly(cost(event));
            events.add(event);
        }
    }

    public @Nullable Event poll(Duration wait) throws InterruptedException {
        Event event = events.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        if (event != null) {
            room.release(cost(event));
        }
        return event;
    }

    /** Frees the threads that wait for room. Later events are dropped. */
    public void abandon() {
        abandoned = true;
        events.clear();
        room.release(64 * BUDGET);
    }

    private static int cost(Event event) {
        return event instanceof Event.Received received
                ? Math.min(BUDGET, COST_OF_AN_EVENT + received.frame().size())
                : event instanceof HttpEvent.Dispatched ? COST_OF_AN_EVENT : 0;
    }
}
