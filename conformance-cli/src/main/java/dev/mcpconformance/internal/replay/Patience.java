package dev.mcpconformance.internal.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * How long the client waited for each reply that has not come. A run marks where it gave up on a request; for another
 * client that is inferred from the recording. A request is overdue after the timeout without a sign of life: progress on its token, or
 * a reply that moves the queue ahead of it.
 */
final class Patience {
    /** A buffer that is flushed on exit empties at once. A later reply was merely slow. */
    private static final Duration FLUSH_ON_EXIT = Duration.ofMillis(500);

    private static final long COST_OF_A_REQUEST = 1024;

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
    private final boolean infers;
    private final Map<Exchange, Wait> waits = new HashMap<>();
    private final Set<Wait> running = new LinkedHashSet<>();
    private final Set<Wait> held = new LinkedHashSet<>();

    private final Questions questions = new Questions();

    private long queueMoved;
    private long heldBytes;

    private Patience(Duration timeout, boolean infers) {
        this.timeout = timeout;
        this.infers = infers;
    }

    static Patience inferred(Duration timeout) {
        return new Patience(timeout, true);
    }

    /** It only keeps the times, and neither gives up nor finds excuses. */
    static Patience asMarked() {
        return new Patience(Duration.ZERO, false);
    }

    void sent(Exchange exchange) {
        long now = exchange.sent().nanos();
        if (exchange.kind() == Exchange.Kind.REQUEST) {
            Wait wait = new Wait(exchange);
            waits.put(exchange, wait);
            running.add(wait);
            held.add(wait);
            heldBytes += cost(wait);
            if (infers) {
                inferExcuse(exchange);
            }
        } else if (exchange.kind() == Exchange.Kind.RESPONSE) {
            dropQuestion(exchange.id(), now);
        } else if (exchange.method().equals("notifications/cancelled")) {
            stopAll(Exchange::isCancelled, now);
        }
    }

    private void inferExcuse(Exchange sent) {
        excuseFor(sent).ifPresent(excuse -> excuse(sent, excuse));
        if (sent.sharesItsId()) {
            excuseAll(request -> request.id().equals(sent.id()), "the client had two requests open with this id");
        }
    }

    private static Optional<String> excuseFor(Exchange request) {
        if (request.sent().isFlawed()) {
            return Optional.of("the client framed or encoded the request wrongly");
        }
        return switch (request.method()) {
            case "server/discover" -> Optional.of("a server of the older era need not know this method");
            case "subscriptions/listen", "tasks/result" -> Optional.of("this request may stay open");
            default -> Optional.empty();
        };
    }

    void received(Message message) {
        if (!infers) {
            return;
        }
        long now = message.frame().nanos();
        if (message.isRequest()) {
            questions.asked(message);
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
        if (questions.drop(id)) {
            queueMoved = now;
        }
    }

    void answered(Exchange request, Message reply, Consumer<Event> ledger) {
        Wait wait = waits.remove(request);
        if (wait == null) {
            return;
        }
        questions.served(request);
        long now = reply.frame().nanos();
        if (isFirstInTheQueue(wait)) {
            queueMoved = Math.max(queueMoved, now);
        }
        running.remove(wait);
        unhold(wait);
        if (wait.overdue
                && !request.isCancelled()
                && request.http().isEmpty()
                && now - wait.stopped < FLUSH_ON_EXIT.toNanos()) {
            ledger.accept(new Event.GaveUp(request.sent(), wait.elapsed(), wait.stopped));
        }
    }

    private boolean isFirstInTheQueue(Wait wait) {
        for (Wait other : running) {
            if (other.excuse.isEmpty()) {
                return other.equals(wait);
            }
        }
        return false;
    }

    /** No rule is to blame the server if this goes unanswered. */
    void excuse(Exchange request, String why) {
        Wait wait = waits.get(request);
        if (wait != null) {
            wait.excuse = why;
            request.excuse();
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
            wait.overdue = infers && wait.excuse.isEmpty() && isSilent(wait, now);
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
        return questions
                .holdingUp(wait.request)
                .filter(method -> wait.excuse.isEmpty())
                .map(method -> "the server was waiting for the client's answer to " + Excerpts.cut(method, 60))
                .orElse(wait.excuse);
    }

    private boolean isSilent(Wait wait, long now) {
        return now - Math.max(wait.lastSign, queueMoved) >= timeout.toNanos();
    }

    /** The requests that have become overdue since the last call. */
    List<Exchange> newlyOverdue(long now) {
        List<Wait> overdue = running.stream()
                .filter(wait -> !wait.announced && !wait.request.isExcused() && isSilent(wait, now))
                .toList();
        overdue.forEach(wait -> wait.announced = true);
        return overdue.stream().map(wait -> wait.request).toList();
    }

    boolean isWaiting() {
        return running.stream().anyMatch(wait -> !wait.request.isExcused());
    }

    /** Whether a reply with an unknown id could be meant for this. */
    boolean isAwaited(Exchange request) {
        Wait wait = waits.get(request);
        return wait != null
                && (wait.overdue || !request.isCancelled())
                && !request.isListen()
                && !request.sent().has(Flaw.CONTENT_LENGTH);
    }

    /** A single request may be larger. */
    boolean holdsMoreThan(long bytes) {
        return heldBytes > bytes && held.size() > 1;
    }

    Exchange concludeOldest(long now, Consumer<Event> ledger) {
        Wait oldest = held.iterator().next();
        conclude(oldest, now, ledger);
        return oldest.request;
    }

    void concludeAll(long now, Consumer<Event> ledger) {
        List.copyOf(held).forEach(wait -> conclude(wait, now, ledger));
    }

    private void conclude(Wait wait, long now, Consumer<Event> ledger) {
        stop(wait, now);
        unhold(wait);
        if (wait.overdue && !wait.request.isExcused()) {
            wait.request.ignoreCancellation();
            ledger.accept(new Event.GaveUp(wait.request.sent(), wait.elapsed(), wait.stopped));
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
