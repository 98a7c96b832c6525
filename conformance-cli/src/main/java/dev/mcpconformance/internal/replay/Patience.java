package dev.mcpconformance.internal.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How long the client waited for each reply that has not come. In a run the kit itself gives up on a request; here that
 * is read from the recording. A request is overdue after the timeout without a sign of life: progress on its token, or
 * a reply that moves the queue ahead of it.
 */
final class Patience {
    /** A buffer that is flushed on exit empties at once. A later reply was merely slow. */
    private static final Duration FLUSH_ON_EXIT = Duration.ofMillis(500);

    private static final long COST_OF_A_REQUEST = 1024;
    private static final int MOST_QUESTIONS = 1000;

    /** One request without a reply. */
    static final class Wait {
        final Exchange request;
        String excuse = "";
        private long lastSign;
        private long stopped;
        private boolean overdue;
        private boolean announced;

        private Wait(Exchange request) {
            this.request = request;
            this.lastSign = request.sent().nanos();
        }

        Duration elapsed() {
            return Duration.ofNanos(Math.max(0, stopped - request.sent().nanos()));
        }
    }

    private final Duration timeout;
    private final Map<Exchange, Wait> waits = new HashMap<>();
    private final Set<Wait> running = new LinkedHashSet<>();
    private final Set<Wait> held = new LinkedHashSet<>();

    /** The methods of the server's own requests that the client has not answered. A call may depend on one. */
    private final Map<Id, String> questions = new LinkedHashMap<>();

    private long queueMoved;
    private long heldBytes;

    Patience(Duration timeout) {
        this.timeout = timeout;
    }

    void sent(Exchange exchange) {
        long now = exchange.sent().nanos();
        if (exchange.kind() == Exchange.Kind.REQUEST) {
            Wait wait = new Wait(exchange);
            waits.put(exchange, wait);
            running.add(wait);
            held.add(wait);
            heldBytes += cost(wait);
            excuseFor(exchange).ifPresent(excuse -> excuse(exchange, excuse));
            if (exchange.sharesItsId()) {
                excuseAll(
                        request -> request.id().equals(exchange.id()), "the client had two requests open with this id");
            }
        } else if (exchange.kind() == Exchange.Kind.RESPONSE) {
            dropQuestion(exchange.id(), now);
        } else if (exchange.method().equals("notifications/cancelled")) {
            stopAll(Exchange::isCancelled, now);
        }
    }

    private static Optional<String> excuseFor(Exchange request) {
        if (Stream.of(Flaw.values()).anyMatch(request.sent()::has)) {
            return Optional.of("the client framed or encoded the request wrongly");
        }
        return switch (request.method()) {
            case "server/discover" -> Optional.of("a server of the older era need not know this method");
            case "subscriptions/listen", "tasks/result" -> Optional.of("this request may stay open");
            default -> Optional.empty();
        };
    }

    void received(Message message) {
        long now = message.frame().nanos();
        if (message.isRequest() && !message.method().equals("ping") && questions.size() < MOST_QUESTIONS) {
            questions.put(message.id(), message.method());
        } else if (message.method().equals("notifications/cancelled")) {
            dropQuestion(Id.from(message.params().path("requestId")), now);
        } else if (message.method().equals("notifications/progress")
                && message.params().has("progressToken")) {
            JsonNode token = message.params().path("progressToken");
            running.stream()
                    .filter(wait -> wait.request
                            .params()
                            .path("_meta")
                            .path("progressToken")
                            .equals(token))
                    .forEach(wait -> wait.lastSign = now);
        }
    }

    private void dropQuestion(Id id, long now) {
        if (questions.remove(id) != null) {
            queueMoved = now;
        }
    }

    void answered(Exchange request, Message reply) {
        Wait wait = waits.remove(request);
        if (wait == null) {
            return;
        }
        long now = reply.frame().nanos();
        if (running.stream()
                .filter(other -> other.excuse.isEmpty())
                .findFirst()
                .filter(wait::equals)
                .isPresent()) {
            queueMoved = Math.max(queueMoved, now);
        }
        running.remove(wait);
        unhold(wait);
        if (wait.overdue
                && !request.isCancelled()
                && request.http().isEmpty()
                && now - wait.stopped < FLUSH_ON_EXIT.toNanos()) {
            request.giveUp(wait.elapsed());
        }
    }

    /** No rule is to blame the server if this goes unanswered. */
    void excuse(Exchange request, String why) {
        Wait wait = waits.get(request);
        if (wait != null) {
            wait.excuse = why;
            request.claim();
        }
    }

    void excuseAll(Predicate<Exchange> which, String why) {
        held.stream().map(wait -> wait.request).filter(which).forEach(request -> excuse(request, why));
    }

    /** The client has stopped waiting for these. */
    void stopAll(Predicate<Exchange> which, long now) {
        running.stream().filter(wait -> which.test(wait.request)).toList().forEach(wait -> stop(wait, now));
    }

    void stop(Exchange request, long now) {
        Optional.ofNullable(waits.get(request)).ifPresent(wait -> stop(wait, now));
    }

    private void stop(Wait wait, long now) {
        if (running.remove(wait)) {
            wait.stopped = now;
            wait.excuse = excuse(wait);
            wait.overdue = wait.excuse.isEmpty() && isSilent(wait, now);
        }
    }

    /** The client waits again, on another HTTP stream. */
    void resume(Exchange request, long now) {
        Wait wait = waits.get(request);
        if (wait != null && !request.isCancelled() && running.add(wait)) {
            wait.lastSign = now;
            wait.overdue = false;
        }
    }

    private String excuse(Wait wait) {
        return wait.excuse.isEmpty() && !questions.isEmpty()
                ? "the server was waiting for the client's answer to "
                        + Excerpts.cut(questions.values().iterator().next(), 60)
                : wait.excuse;
    }

    private boolean isSilent(Wait wait, long now) {
        return now - Math.max(wait.lastSign, queueMoved) >= timeout.toNanos();
    }

    /** The requests that have become overdue since the last call. */
    List<Exchange> newlyOverdue(long now) {
        List<Wait> overdue = running.stream()
                .filter(wait -> !wait.announced && !wait.request.isClaimed() && isSilent(wait, now))
                .toList();
        overdue.forEach(wait -> wait.announced = true);
        return overdue.stream().map(wait -> wait.request).toList();
    }

    boolean isWaiting() {
        return running.stream().anyMatch(wait -> !wait.request.isClaimed());
    }

    /** Whether a reply with an unknown id could be meant for this. */
    boolean isAwaited(Exchange request) {
        Wait wait = waits.get(request);
        return wait != null
                && (wait.overdue || !request.isCancelled())
                && !request.method().equals("subscriptions/listen")
                && !request.sent().has(Flaw.CONTENT_LENGTH);
    }

    /** A single request may be larger. */
    boolean holdsMoreThan(long bytes) {
        return heldBytes > bytes && held.size() > 1;
    }

    Exchange concludeOldest(long now) {
        Wait oldest = held.iterator().next();
        conclude(oldest, now);
        return oldest.request;
    }

    void concludeAll(long now) {
        List.copyOf(held).forEach(wait -> conclude(wait, now));
    }

    private void conclude(Wait wait, long now) {
        stop(wait, now);
        unhold(wait);
        if (wait.overdue && !wait.request.isClaimed()) {
            wait.request.abandon(wait.elapsed());
        }
    }

    /** Forgets the request, and returns its wait if it had no reply. */
    Optional<Wait> settled(Exchange request) {
        Optional<Wait> wait = Optional.ofNullable(waits.remove(request));
        wait.ifPresent(running::remove);
        wait.ifPresent(this::unhold);
        return wait;
    }

    private void unhold(Wait wait) {
        if (held.remove(wait)) {
            heldBytes -= cost(wait);
        }
    }

    private static long cost(Wait wait) {
        return COST_OF_A_REQUEST + wait.request.sent().size();
    }
}
