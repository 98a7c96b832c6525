package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One line that shows a request and its reply side by side.
 *
 * @param nanos on the recording's clock
 */
public record Row(
        long nanos, long connection, String method, String sent, String received, String latency, String remark) {
    public static final String HEADING = layout("time", "conn", "request", "id sent", "id received", "latency", "");

    public static Row of(Call call, Optional<Symptom> symptom) {
        Exchange exchange = call.exchange();
        String remark = symptom.map(named -> named == Symptom.EXCUSED ? named + ": " + call.excuse() : named.toString())
                .orElse("");
        String received =
                exchange.replies().stream().limit(2).map(Row::describe).collect(Collectors.joining(", "));
        return new Row(
                exchange.sent().nanos(),
                call.connection(),
                name(call),
                show(exchange.id(), "-"),
                received.isEmpty() ? "-" : received,
                call.isRequest() || exchange.isAnswered() ? latency(call.elapsed()) : "",
                remark);
    }

    public static Row of(long connection, Message reply, String remark) {
        return new Row(reply.frame().nanos(), connection, "-", "-", describe(reply), "", remark);
    }

    public Row withRemark(String other) {
        return new Row(nanos, connection, method, sent, received, latency, other);
    }

    private static String name(Call call) {
        if (!call.name().isEmpty()) {
            return Excerpts.cut(call.name(), 80);
        }
        return switch (call.exchange().kind()) {
            case RESPONSE, STRAY_RESPONSE -> "(answer to the server)";
            default -> call.exchange().sent().json().isArray() ? "(batch)" : "(no method)";
        };
    }

    private static String describe(Message reply) {
        return show(reply.id(), "none")
                + (reply.isError()
                        ? " (error " + Excerpts.cut(reply.error().path("code").asText("?"), 12) + ")"
                        : "");
    }

    private static String show(Id id, String ifAbsent) {
        return id.equals(Id.ABSENT) ? ifAbsent : Excerpts.of(id.json());
    }

    /** Finer than elsewhere, since a local server answers within a millisecond. */
    public static String latency(Duration time) {
        return time.toMillis() < 10
                ? String.format(Locale.ROOT, "%.1f ms", time.toNanos() / 1e6)
                : Durations.format(time);
    }

    /** Neither masked nor escaped. */
    public String text() {
        return layout(
                String.format(Locale.ROOT, "%.3f", nanos / 1e9),
                Long.toString(connection),
                method,
                sent,
                received,
                latency,
                remark.isEmpty() ? "" : "<- " + remark);
    }

    private static String layout(Object... cells) {
        return String.format(Locale.ROOT, "%9s %4s  %-34s %-8s %-17s %8s  %s", cells)
                .stripTrailing();
    }
}
