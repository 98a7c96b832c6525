package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.util.Optional;

/** Bounds traffic that answers nothing. Each reply must wait behind it, so an endless stream would stretch every check. */
final class Flood {
    private static final int COST_OF_A_FRAME = 128;
    /** A chatty server may log this much for each request, for as long as it likes. */
    private static final int ALLOWED_PER_REPLY = 256 << 10;

    private final int limit;
    private long level;

    Flood(int limit) {
        this.limit = limit;
    }

    void noteProgress() {
        level = Math.max(0, level - ALLOWED_PER_REPLY);
    }

    /** Returns the limit if this frame went past it. */
    Optional<LimitExceeded> noteUnrelated(Frame frame) {
        level += COST_OF_A_FRAME + Math.min(frame.size(), limit / 16);
        return level <= limit
                ? Optional.empty()
                : Optional.of(new LimitExceeded(
                        "The server floods the connection with output that answers nothing, such as "
                                + Excerpts.cut(frame.excerpt(), 100) + ".",
                        "--max-transcript"));
    }
}
