package dev.mcpconformance.internal.transport.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Starts the POSTs of one client in order. Each has its own socket, so without this a request could overtake the
 * notification before it.
 */
final class Outbox {
    /** How many POSTs of a burst are open at once. More would test the server's backlog of connections, not its MCP. */
    private static final int WINDOW = 32;

    /**
     * A full backlog only delays a request that fits one packet. It resets the connection of a longer one, so these stay
     * below the smallest backlog in common use, the 5 of Python's http.server.
     */
    private static final int WINDOW_FOR_LONG_ONES = 4;

    private static final int ONE_PACKET = 1000;
    private static final Duration STALLED = Duration.ofMillis(250);
    private static final int LARGE = 32 << 10;
    private static final Duration BRIEFLY = Duration.ofSeconds(1);

    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> Daemons.create("outbox", work));
    private final Duration timeout;
    private boolean patient = true;

    Outbox(Duration timeout) {
        this.timeout = timeout;
    }

    /** Runs this after all that was added before. */
    void add(Runnable step) {
        try {
            thread.execute(step);
        } catch (RejectedExecutionException closed) {
            // The connection is over, and what was not sent is not waited for.
        }
    }

    /** Starts one message, and holds the next back until the server has it. */
    void addAlone(Supplier<Optional<Call>> start) {
        add(() -> start.get().ifPresent(call -> {
            Frame message = call.request().body().orElseThrow();
            if (isOrdinaryRequest(message)) {
                call.trip().awaitWritten(BRIEFLY);
            } else if (patient) {
                // A server that leaves one such POST waiting leaves them all, unless it is a request that takes its
                // time.
                patient = call.awaitAnswer(patience(message)) || message.json().has("id");
            }
        }));
    }

    /** Anything else is followed by a fence, which proves nothing if it can overtake. */
    private static boolean isOrdinaryRequest(Frame frame) {
        JsonNode message = frame.json();
        Id id = Id.from(message.path("id"));
        return id.isValid()
                && !id.isBeyondJavaScript()
                && frame.size() <= LARGE
                && "2.0".equals(message.path("jsonrpc").textValue())
                && message.path("method").isTextual()
                && (message.path("params").isObject() || !message.has("params"))
                && !Requests.isInitialize(message);
    }

    private Duration patience(Frame frame) {
        if (frame.json().path("method").asText().equals("notifications/initialized")) {
            return timeout.dividedBy(2);
        }
        return frame.size() > LARGE ? BRIEFLY.multipliedBy(2) : BRIEFLY;
    }

    /** Starts many at once. When none ends for a while, more start, so that requests which hang hold no other back. */
    void addTogether(List<Frame> frames, Function<Frame, Optional<Call>> start) {
        int window = frames.stream().anyMatch(frame -> frame.size() > ONE_PACKET) ? WINDOW_FOR_LONG_ONES : WINDOW;
        add(() -> {
            Deque<Call> open = new ArrayDeque<>();
            for (Frame frame : frames) {
                makeRoom(open, window);
                start.apply(frame).ifPresent(open::add);
            }
        });
    }

    private static void makeRoom(Deque<Call> open, int window) {
        long since = System.nanoTime();
        while (open.size() >= window && !open.removeIf(call -> call.awaitAnswer(Duration.ZERO))) {
            if (System.nanoTime() - since > STALLED.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                open.clear();
            } else {
                open.getFirst().awaitAnswer(Duration.ofMillis(2));
            }
        }
    }

    void close() {
        thread.shutdownNow();
    }
}
