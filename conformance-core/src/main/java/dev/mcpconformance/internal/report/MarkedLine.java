package dev.mcpconformance.internal.report;

import dev.mcpconformance.internal.result.Evidence;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of evidence, of which one part may be highlighted. */
@SuppressWarnings("unused") // The template reads the components.
record MarkedLine(String label, String before, String marked, String after, String note) {
    private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"?";

    /** Excerpts may be cut short, so they are scanned and not parsed. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?<id>\"id\"\\s*:\\s*(?<value>" + STRING + "|[^\\s,{}\\[\\]]+))|" + STRING + "|(?<open>\\{)|(?<close>})");

    static MarkedLine plain(Evidence line) {
        return new MarkedLine(line.label(), SafeText.of(line.text()), "", "", SafeText.of(line.note()));
    }

    /** Marks both ids wherever a reply's differs from that of what was sent before it. */
    static List<MarkedLine> withDifferingIds(List<Evidence> evidence) {
        List<MarkedLine> lines =
                new ArrayList<>(evidence.stream().map(MarkedLine::plain).toList());
        int sent = -1;
        for (int at = 0; at < evidence.size(); at++) {
            Evidence line = evidence.get(at);
            if (line.label().equals("sent")) {
                sent = at;
            } else if (line.label().equals("received") && line.text().startsWith("{") && sent >= 0) {
                MarkedLine request = plain(evidence.get(sent)).markingItsId();
                MarkedLine reply = plain(line).markingItsId();
                if (!request.marked.equals(reply.marked)) {
                    lines.set(sent, request);
                    lines.set(at, reply);
                }
            }
        }
        return List.copyOf(lines);
    }

    private MarkedLine markingItsId() {
        Matcher token = TOKEN.matcher(before);
        for (int depth = 0; token.find(); ) {
            if (token.group("id") != null && depth == 1) {
                return new MarkedLine(
                        label,
                        before.substring(0, token.start("value")),
                        token.group("value"),
                        before.substring(token.end()),
                        note);
            }
            depth += (token.group("open") == null ? 0 : 1) - (token.group("close") == null ? 0 : 1);
        }
        return this;
    }
}
