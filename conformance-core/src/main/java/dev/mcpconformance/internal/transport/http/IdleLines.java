package dev.mcpconformance.internal.transport.http;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** The connections that wait for another request, newest first. */
final class IdleLines {
    /** Shorter than the time after which common servers close one. */
    private static final Duration FRESH = Duration.ofMillis(1500);

    private record Idle(Line line, long since) {}

    private final Deque<Idle> idle = new ArrayDeque<>();
    private boolean closed;
    private int starved;

    synchronized Optional<Line> take() {
        while (!idle.isEmpty() && System.nanoTime() - idle.getLast().since() > FRESH.toNanos()) {
            idle.removeLast().line().close();
        }
        return Optional.ofNullable(idle.pollFirst()).map(Idle::line);
    }

    synchronized void put(Line line) {
        if (closed || starved > 0) {
            line.close();
        } else {
            idle.addFirst(new Idle(line, System.nanoTime()));
        }
    }

    /** Keeps none while a request waits for long, since a server with few threads may spend one on each idle connection. */
    synchronized void beginStarving() {
        starved++;
        closeAll();
    }

    synchronized void endStarving() {
        starved--;
    }

    synchronized void close() {
        closed = true;
        closeAll();
    }

    private void closeAll() {
        idle.forEach(each -> each.line().close());
        idle.clear();
    }
}
