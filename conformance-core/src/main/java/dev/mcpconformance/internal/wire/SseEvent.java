package dev.mcpconformance.internal.wire;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The lines of an event stream up to a blank one. */
public final class SseEvent {
    /**
     * All of an event but its data.
     *
     * @param name empty if the event has none, which means {@code message}
     * @param id null unless this very event has one
     */
    public record Fields(
            String name, @Nullable String id, @Nullable Duration retry, boolean hasData) {
        public boolean isMessage() {
            return name.isEmpty() || name.equals("message");
        }
    }

    private final Fields fields;
    private final byte[] data;

    SseEvent(Fields fields, byte[] data) {
        this.fields = fields;
        this.data = data;
    }

    public Fields fields() {
        return fields;
    }

    /** The data lines joined by line feeds. Not a copy. */
    public byte[] data() {
        return data;
    }
}
