package dev.mcpconformance.internal.result;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a finding is known by, whatever its words and frames.
 *
 * @param detail tells apart faults of one symptom, such as two wrong error codes; may be empty
 * @param place the method that it shows on, or a part of the output; empty if it has none
 * @param item the tool, prompt or resource that it is about
 */
public record Key(
        Symptom symptom,
        String detail,
        String place,
        @Nullable String item) {
    public static final Key NONE = new Key(Symptom.OTHER, "", "", null);

    /** What a result names beside its check. */
    public Optional<String> subject() {
        return Optional.ofNullable(item).or(() -> Optional.of(place).filter(name -> !name.isEmpty()));
    }

    /** Whether it is the other, as one tool shows it. Its detail is then the other's place. */
    public boolean narrows(Key other) {
        return symptom == Symptom.OTHER && other.symptom == symptom && !detail.isEmpty() && detail.equals(other.place);
    }

    /** Whether a report that shows one finding need not show the other. */
    public boolean isShownWith(Key other) {
        return symptom.isShownOnce() && symptom == other.symptom && detail.equals(other.detail);
    }
}
