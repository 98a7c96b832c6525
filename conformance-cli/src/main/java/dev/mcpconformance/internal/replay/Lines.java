package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.transport.LineFramer;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Frames one direction of a stdio connection. A line that goes past a limit is lost, and no other. */
final class Lines {
    private final Supplier<LineFramer> framers;
    private final Consumer<LimitExceeded> overflows;
    private LineFramer framer;
    private boolean skipping;

    Lines(Supplier<LineFramer> framers, Consumer<LimitExceeded> overflows) {
        this.framers = framers;
        this.overflows = overflows;
        this.framer = framers.get();
    }

    void accept(byte[] bytes) {
        for (int start = 0, end = 0; start < bytes.length; start = end) {
            while (end < bytes.length && bytes[end++] != '\n') {
                // Only looks for the end of the line.
            }
            byte[] piece = end - start == bytes.length ? bytes : Arrays.copyOfRange(bytes, start, end);
            if (!skipping) {
                guarded(() -> framer.accept(piece, piece.length));
            }
            skipping &= bytes[end - 1] != '\n';
        }
    }

    /** Drops what has come of the current message. */
    void restart() {
        framer = framers.get();
        skipping = false;
    }

    boolean holdsUnterminatedMessage() {
        return framer.holdsUnterminatedMessage();
    }

    void finish() {
        guarded(framer::finish);
    }

    private void guarded(Runnable framing) {
        try {
            framing.run();
        } catch (LimitExceeded limit) {
            restart();
            skipping = true;
            overflows.accept(limit);
        }
    }
}
