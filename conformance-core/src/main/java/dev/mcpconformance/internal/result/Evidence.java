package dev.mcpconformance.internal.result;

import dev.mcpconformance.internal.wire.Outgoing;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One labelled line of a failure, such as a frame that was sent.
 *
 * @param note what to know about it, such as how long it took; may be empty
 * @param sent what the line shows, if the client sent it
 * @param arrival when it came, if the server sent it
 */
public record Evidence(String label, String text, String note, Optional<Outgoing> sent, OptionalLong arrival) {
    public Evidence(String label, String text, String note) {
        this(label, text, note, Optional.empty(), OptionalLong.empty());
    }

    public static Evidence of(String label, String text) {
        return new Evidence(label, text, "");
    }

    public Evidence showing(Outgoing outgoing) {
        return new Evidence(label, text, note, Optional.of(outgoing), arrival);
    }

    public Evidence arrivedAt(long nanos) {
        return new Evidence(label, text, note, sent, OptionalLong.of(nanos));
    }
}
