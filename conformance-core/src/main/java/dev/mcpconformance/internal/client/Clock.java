package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.transport.Inbox;
import dev.mcpconformance.internal.wire.Event;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The time that all waits go by. A test drives its own. */
public interface Clock {
    Clock SYSTEM = new Clock() {
        @Override
        public long nanos() {
            return System.nanoTime();
        }

        @Override
        public @Nullable Event poll(Inbox inbox, Duration most) throws InterruptedException {
            return inbox.poll(most);
        }
    };

    long nanos();

    /** Lets time pass until the inbox has an event, or for this long. */
    @Nullable
    Event poll(Inbox inbox, Duration most) throws InterruptedException;

    default Duration since(long earlier) {
        return Duration.ofNanos(nanos() - earlier);
    }
}
