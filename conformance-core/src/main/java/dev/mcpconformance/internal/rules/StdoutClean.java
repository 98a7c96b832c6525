package dev.mcpconformance.internal.rules;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds what is no message on stdout. Text that comes only while a tool runs is that tool's. */
final class StdoutClean implements Observer {
    private static final String USE_STDERR = " Clients parse every line of stdout. Write logs to stderr.";
    private static final int MOST_TOOLS = 1000;

    /** What a handler may print. */
    private enum Noise {
        BLANK_LINE(
                "blank line",
                "A blank line is not a message, and clients that parse each line report an error. End a message with one newline."),
        LOG_LINE("log line", "A log line was written to stdout." + USE_STDERR);

        private final String place;
        private final String cause;

        Noise(String place, String cause) {
            this.place = place;
            this.cause = cause;
        }
    }

    private record Print(Noise noise, Exchange call, Frame frame) {}

    private final RuleContext context;
    private final Set<Noise> outsideOfTools = EnumSet.noneOf(Noise.class);

    /** The most telling print of each tool. */
    private final Map<String, Print> byTool = new LinkedHashMap<>();

    /** The first print of each kind while several calls were open. */
    private final Map<Noise, Frame> amongCalls = new EnumMap<>(Noise.class);

    private boolean sawMessage;

    StdoutClean(RuleContext context) {
        this.context = context;
    }

    @Override
    public void sent(Exchange exchange) {
        if (exchange.method().equals("tools/call")) {
            context.tally().lookedAt(toolOf(exchange));
        }
    }

    @Override
    public void received(Frame frame) {
        context.judging("message");
        if (frame.messages().isEmpty()) {
            // A server that ends in mid-line is reported for ending, and one that the kit ended is not at fault.
            boolean cutOff = frame.has(Flaw.UNTERMINATED) && frame.excerpt().startsWith("{") && !frame.isJson();
            boolean emptyBatch = frame.json().isArray() && context.negotiated().clientSentBatch();
            if (!cutOff && !emptyBatch) {
                judgeText(frame);
            }
        } else if (frame.has(Flaw.BYTE_ORDER_MARK)) {
            report(
                    frame,
                    "byte-order mark",
                    "The message starts with a byte-order mark, which JSON parsers refuse. Write UTF-8 without one.");
        }
        sawMessage |= !frame.messages().isEmpty();
    }

    private void judgeText(Frame frame) {
        if (frame.excerpt().isBlank()) {
            note(Noise.BLANK_LINE, frame);
        } else if (frame.brokenReply().isPresent()) {
            report(
                    frame,
                    "broken JSON",
                    "The line starts like a message and is not valid JSON. Let a JSON library write each message, whole, under one lock.");
        } else if (sawMessage) {
            note(Noise.LOG_LINE, frame);
        } else {
            report(
                    frame,
                    "banner",
                    "A banner or log line was written to stdout before the first message." + USE_STDERR);
        }
    }

    private void note(Noise noise, Frame frame) {
        List<Exchange> calls = context.negotiated().openCalls();
        boolean isOfNoTool = calls.stream().allMatch(call -> toolOf(call).startsWith(Places.NO_SUCH));
        if (isOfNoTool || outsideOfTools.contains(noise) || byTool.size() >= MOST_TOOLS) {
            outsideOfTools.add(noise);
            report(frame, noise.place, noise.cause);
        } else if (calls.size() > 1) {
            amongCalls.putIfAbsent(noise, frame);
        } else {
            byTool.merge(
                    toolOf(calls.get(0)),
                    new Print(noise, calls.get(0), frame),
                    (first, next) ->
                            first.noise() == Noise.BLANK_LINE && next.noise() == Noise.LOG_LINE ? next : first);
        }
    }

    @Override
    public void closed() {
        byTool.values().removeIf(print -> outsideOfTools.contains(print.noise()));
        byTool.forEach((tool, print) -> context.report(Finding.fail(
                        "While " + Faults.nameOf(print.call()) + " ran, "
                                + (print.noise() == Noise.BLANK_LINE
                                        ? "a blank line"
                                        : Json.quote(print.frame().excerpt()))
                                + " was written to stdout. Clients parse every line there. Have the handler, and what it calls, print to stderr.",
                        List.of(Exhibits.sent(print.call().sent()), Exhibits.received(print.frame())))
                .showing(Symptom.OTHER, print.noise().place)
                .at(tool)));
        if (byTool.isEmpty()) {
            amongCalls.forEach((noise, frame) -> report(frame, noise.place, noise.cause));
        }
    }

    private static String toolOf(Exchange call) {
        return Excerpts.cut(call.name(), 128);
    }

    private void report(Frame frame, String place, String cause) {
        context.report(Finding.fail(cause, List.of(Exhibits.received(frame))).at(place));
    }
}
