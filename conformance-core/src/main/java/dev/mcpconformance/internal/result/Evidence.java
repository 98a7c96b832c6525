package dev.mcpconformance.internal.result;

import dev.mcpconformance.internal.wire.Outgoing;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/**
 * One labelled line of a failure, such as a frame that was sent.
 *
 * @param note what to know about it, such as how long it took; may be empty
 * @param sent what the line shows, if the client sent it
 * @param arrival when it came, if the server sent it
 * @param excerptFor makes the text again for a cause, if it is an excerpt that leaves something out
 */
public record Evidence(
        String label,
        String text,
        String note,
        Optional<Outgoing> sent,
        OptionalLong arrival,
        Optional<UnaryOperator<String>> excerptFor) {
    public Evidence(String label, String text, String note) {
        this(label, text, note, Optional.empty(), OptionalLong.empty(), Optional.empty());
    }

    public static Evidence of(String label, String text) {
        return new Evidence(label, text, "");
    }

    /** A line that keeps in sight whatever the cause of its finding speaks of. */
    public static Evidence excerpt(String label, UnaryOperator<String> excerptFor, String note) {
        String text = excerptFor.apply("");
        return new Evidence(
                label,
                text,
                note,
                Optional.empty(),
                OptionalLong.empty(),
                Optional.of(excerptFor).filter(any -> text.contains("…")));
    }

    public Evidence showing(Outgoing outgoing) {
        return new Evidence(label, text, note, Optional.of(outgoing), arrival, excerptFor);
    }

    public Evidence arrivedAt(long nanos) {
        return new Evidence(label, text, note, sent, OptionalLong.of(nanos), excerptFor);
    }

    /** It then lets go of the whole, which may be large. */
    Evidence fittedTo(String cause) {
        return excerptFor
                .map(excerpt -> new Evidence(label, excerpt.apply(cause), note, sent, arrival, Optional.empty()))
                .orElse(this);
    }
}
