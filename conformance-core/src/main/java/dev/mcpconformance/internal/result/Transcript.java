package dev.mcpconformance.internal.result;

import dev.mcpconformance.internal.spec.Revision;
import java.util.List;

/**
 * The traffic that one check caused in one revision. Its text is masked, and not yet escaped.
 *
 * @param frames those of its last few exchanges
 * @param exchanges how many there were in all
 * @param flights its requests in the order sent, up to a limit
 */
public record Transcript(String check, Revision revision, List<Evidence> frames, int exchanges, List<Flight> flights) {
    public static final int KEPT_EXCHANGES = 8;

    /** How a request ended. */
    public enum Landing {
        ANSWERED,
        /** The reply carried another id. */
        CHANGED,
        LOST
    }

    /** A request's time in the air, by {@link System#nanoTime}. For a lost request, {@code landed} is when it was sent. */
    public record Flight(String id, long sent, long landed, Landing landing) {}
}
