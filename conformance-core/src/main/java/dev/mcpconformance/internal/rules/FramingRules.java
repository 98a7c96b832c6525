package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Frame;
import java.util.List;
import java.util.Optional;

/** How messages are written, from the first byte to the last. */
final class FramingRules {
    static final List<Rule> ALL = List.of(
            rule("stdio.stdout-clean", "stdout carries only messages")
                    .detail(
                            "Names a banner, a log line, a blank line, a byte-order mark and a message that is not whole JSON. Text that comes only while a tool runs has that tool as its subject.")
                    .verifies("stdio.stdout-clean")
                    .over(TransportKind.STDIO)
                    .judgesUse()
                    .observes(StdoutClean::new),
            rule("stdio.one-line", "Each message is one line")
                    .detail(
                            "Names pretty-printing, Content-Length headers, a missing newline, and two messages on a line.")
                    .verifies("stdio.one-line")
                    .over(TransportKind.STDIO)
                    .onFrames((frame, context) -> wrongFraming(frame).ifPresent(cause -> context.fail(frame, cause))),
            rule("message.utf8", "Messages are valid UTF-8")
                    .verifies("message.utf8")
                    .onFrames((frame, context) -> {
                        if (frame.has(Flaw.INVALID_UTF8) && !frame.messages().isEmpty()) {
                            // 2024-11-05 does not name an encoding, though clients assume this one.
                            boolean stated = !context.negotiated().revision().equals(Optional.of(Revision.V2024_11_05));
                            context.report(Finding.of(
                                    stated ? Verdict.FAIL : Verdict.WARN,
                                    "The message has bytes that are not UTF-8, shown as \uFFFD. Encode output as UTF-8, whatever the system's default is.",
                                    List.of(Exhibits.received(frame))));
                        }
                    }));

    private FramingRules() {}

    private static Optional<String> wrongFraming(Frame frame) {
        if (frame.has(Flaw.CONTENT_LENGTH)) {
            return Optional.of(
                    "The message follows a Content-Length header, as in the Language Server Protocol. MCP has no headers: write the JSON and a newline.");
        }
        if (frame.messages().isEmpty()) {
            return Optional.empty();
        }
        if (frame.has(Flaw.MULTI_LINE)) {
            return Optional.of(
                    "The message is pretty-printed over several lines, and clients parse each line alone. Write compact JSON.");
        }
        if (frame.has(Flaw.SHARED_LINE) || frame.has(Flaw.UNTERMINATED)) {
            return Optional.of(
                    "No newline follows this message, so a client never sees where it ends. Write each message and its newline together, under one lock.");
        }
        return Optional.empty();
    }
}
