package dev.mcpconformance.internal.audit;

import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Fact;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * Holds back the newest entries of a run's recording. Ctrl-C ends the server along with the kit, and often first, so the
 * last moments of a recording that breaks off show the kit's doing and not the server's.
 */
final class LastMoments {
    static final Duration HELD = Duration.ofMillis(500);

    private static final int MOST_BYTES = 8 << 20;

    private final Consumer<Entry> next;
    private final Deque<Entry> held = new ArrayDeque<>();
    private long bytes;

    LastMoments(Consumer<Entry> next) {
        this.next = next;
    }

    void accept(Entry entry) {
        held.add(entry);
        bytes += size(entry);
        while (!held.isEmpty()
                && (entry.isLast()
                        || bytes > MOST_BYTES
                        || entry.nanos() - held.getFirst().nanos() > HELD.toNanos())) {
            bytes -= size(held.getFirst());
            next.accept(held.removeFirst());
        }
    }

    /** The time up to which all entries have been passed on, if some are still held. */
    OptionalLong heldSince() {
        return held.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(held.getFirst().nanos());
    }

    private static int size(Entry entry) {
        return 128 + (entry.fact() instanceof Fact.Data data ? data.bytes().length : 0);
    }
}
