package dev.mcpconformance.internal.rules;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Finds a tool call that keeps the server from answering the least that a client can ask. */
final class BlockedPings implements Observer {
    private static final Duration SLOW_CALL = Duration.ofMillis(450);
    private static final Duration NOTICEABLE = Duration.ofMillis(200);

    /** Two replies that were written together may arrive in either order, over HTTP. */
    private static final Duration TOGETHER = Duration.ofMillis(50);

    private static final int MOST = 1000;

    /** A ping that was sent while the call was open, with at most one later request beside it. */
    private static final class Overlap {
        final Exchange call;
        final Exchange ping;
        OptionalLong cancelled = OptionalLong.empty();

        Overlap(Exchange call, Exchange ping) {
            this.call = call;
            this.ping = ping;
        }
    }

    private final RuleContext context;
    private final Map<Id, Exchange> open = new LinkedHashMap<>();
    private final List<Overlap> overlaps = new ArrayList<>();

    /** What any reply costs on this connection. */
    private Duration quickest = Duration.ofDays(1);

    BlockedPings(RuleContext context) {
        this.context = context;
    }

    static boolean isPing(Exchange request) {
        return request.method().equals("ping") || request.method().equals("server/discover");
    }

    @Override
    public void sent(Exchange exchange) {
        if (exchange.method().equals("notifications/cancelled")) {
            Exchange call = open.remove(Id.from(exchange.params().path("requestId")));
            overlaps.stream()
                    .filter(overlap -> overlap.call == call)
                    .forEach(overlap ->
                            overlap.cancelled = OptionalLong.of(exchange.sent().nanos()));
        } else if (exchange.kind() == Exchange.Kind.REQUEST
                && !exchange.isOdd()
                && !exchange.isListen()
                && open.size() < MOST) {
            if (isPing(exchange) && open.size() <= 2 && overlaps.size() < MOST) {
                open.values().stream()
                        .limit(1)
                        .filter(call -> call.method().equals("tools/call") && !call.isWaitingForTheClient())
                        .forEach(call -> overlaps.add(new Overlap(call, exchange)));
            }
            open.put(exchange.id(), exchange);
        }
    }

    @Override
    public void paired(Exchange exchange, Message reply) {
        if (open.remove(exchange.id(), exchange)) {
            quickest = Durations.shorter(quickest, exchange.timeUntil(reply));
        }
    }

    @Override
    public void closed() {
        overlaps.forEach(this::judge);
    }

    private static String causeOf(Overlap overlap) {
        String call = Faults.nameOf(overlap.call);
        if (overlap.call.isAnswered() && !overlap.ping.isAnswered()) {
            return "After " + call + ", the server's input was lost: the call ended, and the " + overlap.ping.method()
                    + " that was sent meanwhile got no reply. A child process that inherits stdin does that. Give it an input of its own.";
        }
        return "While " + call + " ran, the server did not answer " + overlap.ping.method()
                + ". A client takes it for dead, and cannot cancel the call. Keep reading while a tool runs, and move blocking work to a thread or a worker.";
    }

    /** A call that is neither cancelled nor answered in time is a hang, which another rule reports. */
    private void judge(Overlap overlap) {
        Exchange call = overlap.call;
        if (overlap.cancelled.isEmpty() && !call.isAnsweredInTime()) {
            return;
        }
        long end = overlap.cancelled.orElseGet(
                () -> call.reply().orElseThrow().frame().nanos());
        Duration together = Duration.ofNanos(end - overlap.ping.sent().nanos());
        if (overlap.ping.isAnswered() && overlap.ping.latency().plus(TOGETHER).compareTo(together) < 0) {
            context.judged();
        } else if (!overlap.ping.isCutOff()
                && exceeds(together, NOTICEABLE)
                && exceeds(Duration.ofNanos(end - call.sent().nanos()), SLOW_CALL)) {
            context.report(Finding.warn(causeOf(overlap), Exhibits.of(call, overlap.ping))
                    .showing(Symptom.PING_BLOCKED)
                    .about(call.name())
                    .asInferred());
        }
    }

    /** Beyond what any reply takes on this connection. */
    private boolean exceeds(Duration time, Duration limit) {
        return time.minus(quickest.multipliedBy(3)).compareTo(limit) >= 0;
    }
}
