package dev.mcpconformance.internal.transport.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.transport.Daemons;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/**
 * Starts the POSTs of one client in order. Each has its own socket, so without this a request could overtake the
 * notification before it.
 */
final class Outbox {
    /** How many POSTs of a burst are open at once. More would test the server's backlog of connections, not its MCP. */
    private static final int WINDOW = 32;

    private static final Duration STALLED = Duration.ofMillis(250);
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
            JsonNode message = call.request().json();
            if (message.has("id") && !Requests.isInitialize(message)) {
                call.trip().awaitWritten(BRIEFLY);
            } else if (patient) {
                boolean endsHandshake = message.path("method").asText().equals("notifications/initialized");
                boolean inTime = call.awaitAnswer(endsHandshake ? timeout.dividedBy(2) : BRIEFLY);
                patient = inTime || message.has("id");
            }
        }));
    }

    /** Starts many at once. When none ends for a while, more start, so that requests which hang hold no other back. */
    void addTogether(List<Supplier<Optional<Call>>> starts) {
        add(() -> {
            Deque<Call> open = new ArrayDeque<>();
            for (Supplier<Optional<Call>> start : starts) {
                makeRoom(open);
                start.get().ifPresent(open::add);
            }
        });
    }

    private static void makeRoom(Deque<Call> open) {
        long since = System.nanoTime();
        while (open.size() >= WINDOW && !open.removeIf(call -> call.awaitAnswer(Duration.ZERO))) {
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
