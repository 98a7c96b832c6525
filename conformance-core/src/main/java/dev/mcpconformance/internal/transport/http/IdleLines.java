package dev.mcpconformance.internal.transport.http;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The connections that wait for another request.
 *
 * <p>A server may close an idle connection at any time. A request that crosses that on the wire is lost through nobody's
 * fault, looks just like one that the server dropped, and may not be sent again. So the race is kept from happening: one
 * connection is left unused to learn how long this server keeps them, and the others are reused well within that time.
 */
final class IdleLines {
    /** A server that closes right after a response, without saying so, has done it by then. */
    private static final Duration REST = Duration.ofMillis(25);

    /** With so many at rest, waiting for one costs the server less than another would. */
    private static final int ENOUGH = 32;

    /** Below this, a pause of either process could use up the margin. */
    private static final Duration SHORTEST_TRUSTED = Duration.ofMillis(250);

    private static final Duration LONGEST_WATCHED = Duration.ofSeconds(3);

    /** The server's clock for it started at some time between the request and the end of the response. */
    private record Idle(Line line, long askedNanos, long freedNanos) {}

    private final Deque<Idle> oldestFirst = new ArrayDeque<>();
    private @Nullable Idle unused;
    private Duration seenOpen = Duration.ZERO;
    private boolean hasWatched;
    private boolean closed;
    private int starved;

    /** May wait for the end of a rest. */
    Optional<Line> take() {
        for (Optional<Idle> next = next(); next.isPresent(); next = next()) {
            Idle idle = next.get();
            LockSupport.parkNanos(REST.minus(since(idle.freedNanos())).toNanos());
            if (isFresh(idle) && idle.line().isStillOpen()) {
                return Optional.of(idle.line());
            }
            idle.line().close();
        }
        return Optional.empty();
    }

    private synchronized Optional<Idle> next() {
        watch();
        boolean isDue = !oldestFirst.isEmpty()
                && (oldestFirst.size() >= ENOUGH
                        || since(oldestFirst.getFirst().freedNanos()).compareTo(REST) >= 0);
        return isDue ? Optional.of(oldestFirst.removeFirst()) : Optional.empty();
    }

    private synchronized boolean isFresh(Idle idle) {
        return since(idle.askedNanos()).compareTo(seenOpen.dividedBy(2)) < 0;
    }

    synchronized void put(Line line, long askedNanos) {
        Idle idle = new Idle(line, askedNanos, System.nanoTime());
        boolean welcome = !closed && starved == 0;
        if (welcome && !hasWatched) {
            hasWatched = true;
            unused = idle;
        } else if (welcome && seenOpen.compareTo(SHORTEST_TRUSTED) >= 0) {
            oldestFirst.add(idle);
        } else {
            line.close();
        }
    }

    private void watch() {
        if (unused != null) {
            Duration age = since(unused.freedNanos());
            boolean isOpen = unused.line().isStillOpen();
            if (isOpen) {
                seenOpen = age.compareTo(LONGEST_WATCHED) < 0 ? age : LONGEST_WATCHED;
            }
            if (!isOpen || seenOpen.equals(LONGEST_WATCHED)) {
                stopWatching();
            }
        }
    }

    private void stopWatching() {
        if (unused != null) {
            unused.line().close();
            unused = null;
        }
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }

    /**
     * Keeps none while a request waits for long, since a server with few threads may spend one on each idle connection.
     * Returns false, and does nothing, if the server has served another request during that wait.
     */
    synchronized boolean beginStarving(Duration waited) {
        if (!oldestFirst.isEmpty() && since(oldestFirst.getLast().freedNanos()).compareTo(waited.dividedBy(2)) < 0) {
            return false;
        }
        starved++;
        watch();
        closeAll();
        return true;
    }

    synchronized void endStarving() {
        starved--;
    }

    /** Keeps none from now on. */
    synchronized void close() {
        closed = true;
        closeAll();
    }

    private void closeAll() {
        stopWatching();
        oldestFirst.forEach(each -> each.line().close());
        oldestFirst.clear();
    }
}
