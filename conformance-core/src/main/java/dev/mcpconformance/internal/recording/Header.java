package dev.mcpconformance.internal.recording;

import dev.mcpconformance.internal.spec.TransportKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The first line of a recording.
 *
 * @param target the server's command or address, masked
 * @param timeout the time without progress after which a request was overdue
 * @param seed that of the run, if the client was the kit itself
 */
public record Header(Instant started, TransportKind transport, String target, Duration timeout, Optional<Long> seed) {
    /** Members and events may be added, and never removed or changed, without a new number. */
    static final int FORMAT = 1;

    static final String KIND = "mcp-conformance-recording";

    /** The kit sends invalid input on purpose. */
    public boolean isOfARun() {
        return seed.isPresent();
    }
}
