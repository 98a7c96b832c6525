package dev.mcpconformance.internal.transport;

import dev.mcpconformance.internal.wire.Frame;
import java.time.Duration;
import java.util.List;

/** One connection to a server. No method blocks on the server, except {@link #close}. */
public interface Transport extends AutoCloseable {
    void send(List<Frame> frames, Delivery delivery);

    /** Stops reading for a while, so that the server's writes meet a full buffer. */
    void pauseReading(Duration pause);

    /** Whether the server has written what looks like a whole message, and no newline after it. */
    boolean holdsUnterminatedMessage();

    /** The end of what the server has written to its error stream. */
    String stderr();

    /** Signals the end of input, after all that was sent. */
    void endInput();

    /** Ends the server and all that it started. An {@code Ended} event follows the last frame. */
    @Override
    void close();
}
