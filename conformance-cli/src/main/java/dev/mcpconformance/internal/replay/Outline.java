package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.RecordingReader;
import dev.mcpconformance.internal.wire.Intent;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What the recording of a run says only later: which traffic was set aside, and where each connection ends. */
public final class Outline {
    private final Set<Long> connectionsSetAside = new HashSet<>();
    private final Set<Long> exchangesSetAside = new HashSet<>();
    private final Map<Long, Long> entriesLeft = new HashMap<>();
    private boolean hasMarks;

    private Outline() {}

    /** Reads ahead to the end, and leaves the reader where it was. */
    public static Outline of(RecordingReader recording) {
        Outline outline = new Outline();
        recording.preview(outline::note);
        return outline;
    }

    private void note(Entry entry) {
        entriesLeft.merge(entry.connection(), 1L, Long::sum);
        if (entry.fact() instanceof Fact.SetAside && entry.exchange() != 0) {
            exchangesSetAside.add(entry.exchange());
        } else if (entry.fact() instanceof Fact.SetAside) {
            connectionsSetAside.add(entry.connection());
        } else if (entry.fact() instanceof Fact.Framed framed) {
            hasMarks |= framed.label()
                    .filter(label -> label.intent() == Intent.VALID)
                    .isPresent();
        }
    }

    /** A run that says which of its frames are valid also says where it gave up, so that nothing has to be inferred. */
    public boolean hasMarks() {
        return hasMarks;
    }

    public boolean isSetAside(Entry entry) {
        return connectionsSetAside.contains(entry.connection()) || exchangesSetAside.contains(entry.exchange());
    }

    /** Whether the entry's connection has any left. It has none if it was written since the outline was made. */
    boolean expects(Entry entry) {
        return entriesLeft.containsKey(entry.connection());
    }

    /** Counts the entry off, and returns whether it was the last of its connection. */
    boolean countOff(Entry entry) {
        return entriesLeft.computeIfPresent(entry.connection(), (connection, left) -> left > 1 ? left - 1 : null)
                == null;
    }
}
