package dev.mcpconformance.internal.diagnosis;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lines of evidence. */
public final class Exhibits {
    private static final int STDERR_LINES = 12;
    private static final int STDERR_WIDTH = 300;

    private Exhibits() {}

    public static Evidence sent(Frame frame) {
        return exhibit("sent", frame, "");
    }

    public static Evidence received(Frame frame) {
        return exhibit("received", frame, "");
    }

    public static Evidence received(Exchange exchange, Message reply) {
        return exhibit("received", reply.frame(), "after " + Durations.format(exchange.timeUntil(reply)));
    }

    /** What was sent, and every reply to it. */
    public static List<Evidence> of(Exchange... exchanges) {
        List<Evidence> lines = new ArrayList<>();
        for (Exchange exchange : exchanges) {
            lines.add(sent(exchange.sent()));
            exchange.replies().stream().limit(3).forEach(reply -> lines.add(received(exchange, reply)));
            if (!exchange.isAnswered() && exchange.kind() != Exchange.Kind.NOTIFICATION) {
                String waited = exchange.waited()
                        .map(time -> " in " + Durations.format(time))
                        .orElse("");
                lines.add(Evidence.of("received", "no reply" + waited));
            }
        }
        return lines;
    }

    public static List<Evidence> stderr(String text) {
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - STDERR_LINES))
                .map(line -> Evidence.of("stderr", Excerpts.cut(line, STDERR_WIDTH)))
                .toList();
    }

    public static List<Evidence> join(List<Evidence> first, List<Evidence> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static Evidence exhibit(String label, Frame frame, String note) {
        String text = frame.excerpt();
        String size = frame.size() > 4096 ? frame.size() + " bytes" : "";
        String notes = Stream.of(size, note).filter(part -> !part.isEmpty()).collect(Collectors.joining(", "));
        return new Evidence(label, text.isBlank() ? "(a blank line)" : text, notes);
    }
}
