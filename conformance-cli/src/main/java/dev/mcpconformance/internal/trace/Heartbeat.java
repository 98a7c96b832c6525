package dev.mcpconformance.internal.trace;

import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.RecordingWriter;
import java.time.Duration;

/**
 * Marks the passing of time in a recording while a request waits. People end a hang by killing everything, and the
 * recording must still show how long the wait was.
 */
final class Heartbeat {
    private static final long SHORTEST_PAUSE = Duration.ofSeconds(1).toNanos();

    private final RecordingWriter recorder;
    private long lastTraffic;
    private long lastEntry;
    private long lastTick;

    Heartbeat(RecordingWriter recorder) {
        this.recorder = recorder;
    }

    void saw(Entry entry) {
        lastEntry = Math.max(lastEntry, entry.nanos());
        if (!(entry.fact() instanceof Fact.Idle)) {
            lastTraffic = entry.nanos();
        }
    }

    /** True at most once in each period. */
    boolean isTick(long now, Duration period) {
        boolean due = now - lastTick >= period.toNanos();
        lastTick = due ? now : lastTick;
        return due;
    }

    /** The pauses grow with the silence, so that a night of it adds a hundred lines. */
    void beat(long now) {
        if (now - lastEntry >= Math.max(SHORTEST_PAUSE, (now - lastTraffic) / 10)) {
            beatNow();
        }
    }

    void beatNow() {
        lastEntry = recorder.nanos();
        recorder.idle();
    }
}
