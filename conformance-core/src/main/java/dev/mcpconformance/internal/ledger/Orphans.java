package dev.mcpconformance.internal.ledger;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/** The replies that match no request so far, oldest first. */
final class Orphans {
    private static final int MOST = 1000;

    private final Deque<Orphan> held = new ArrayDeque<>();
    private final long mostBytes;
    private long bytes;

    Orphans(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    void add(Orphan orphan) {
        held.add(orphan);
        bytes += orphan.reply().frame().size();
    }

    /** Whether the oldest must be explained now, to make room. */
    boolean overflow() {
        return held.size() > MOST || (bytes > mostBytes && held.size() > 1);
    }

    Stream<Orphan> stream() {
        return held.stream();
    }

    Orphan takeOldest() {
        return take(held.getFirst());
    }

    Orphan take(Orphan orphan) {
        held.remove(orphan);
        bytes -= orphan.reply().frame().size();
        return orphan;
    }

    boolean isEmpty() {
        return held.isEmpty();
    }
}
