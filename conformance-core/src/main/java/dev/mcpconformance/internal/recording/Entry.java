package dev.mcpconformance.internal.recording;

/**
 * One line of a recording.
 *
 * @param nanos since the recording started
 * @param connection the scope in which ids are paired; 0 for what concerns the whole recording
 * @param exchange numbers the HTTP requests; otherwise 0
 */
public record Entry(long nanos, long connection, long exchange, Fact fact) {
    /** Whether the writer ended the recording with it. */
    public boolean isLast() {
        return fact instanceof Fact.End || fact instanceof Fact.Stopped;
    }
}
