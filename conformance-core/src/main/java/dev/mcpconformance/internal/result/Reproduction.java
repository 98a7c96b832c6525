package dev.mcpconformance.internal.result;

import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpRequest;
import java.util.List;
import java.util.Optional;

/**
 * How to see a fault again. Its frames are not yet masked.
 *
 * @param script what to send, in order
 * @param isPlayable whether the script is all that one client has to send, from its opening on
 */
public record Reproduction(Reproduced reproduced, List<Line> script, boolean isPlayable) {
    public static final Reproduction NOT_TRIED = new Reproduction(Reproduced.NOT_TRIED, List.of(), false);

    /** When a line goes out. */
    public enum Timing {
        AT_ONCE,
        /** Without waiting for its reply. */
        WITH_OTHERS,
        AFTER_THE_REPLY,
        IN_PIECES
    }

    /** Over stdio it has a frame. Over HTTP it has a request, and a frame if that has a body. */
    public record Line(Optional<Frame> frame, Optional<HttpRequest> request, Timing timing) {}
}
