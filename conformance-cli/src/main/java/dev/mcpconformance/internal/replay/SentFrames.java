package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.io.ByteArrayOutputStream;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Cuts the client's data of a run into the very frames that the kit sent, which need not be one to a line. */
final class SentFrames {
    private static final int MOST_KEPT = 10_000;

    private final JsonReader json;
    private final Dialogue dialogue;
    private final Watcher watcher;

    /** By number, for the HTTP requests that carry them. The ledger holds a frame for as long as it matters. */
    private final Map<Long, WeakReference<Frame>> sent = new HashMap<>();

    private ByteArrayOutputStream held = new ByteArrayOutputStream();
    private Fact.@Nullable Framed announced;
    private long count;

    SentFrames(JsonReader json, Dialogue dialogue, Watcher watcher) {
        this.json = json;
        this.dialogue = dialogue;
        this.watcher = watcher;
    }

    void announce(Fact.Framed frame, long nanos) {
        count++;
        announced = frame;
        held = new ByteArrayOutputStream();
        accept(new byte[0], nanos);
    }

    /** Bytes outside a frame, such as its newline, are dropped. */
    void accept(byte[] bytes, long nanos) {
        Fact.Framed frame = announced;
        if (frame == null) {
            return;
        }
        try {
            if (frame.bytes() > json.limits().messageBytes()) {
                throw json.limits().tooLarge();
            }
            held.write(bytes, 0, (int) Math.min(bytes.length, frame.bytes() - held.size()));
            if (held.size() == frame.bytes()) {
                Frame read = Frame.read(held.toByteArray(), json).at(nanos);
                enter(frame.label().map(read::labelled).orElse(read));
            }
        } catch (LimitExceeded limit) {
            watcher.overflowed(limit);
            lose();
        }
    }

    private void enter(Frame frame) {
        announced = null;
        held = new ByteArrayOutputStream();
        sent.put(count, new WeakReference<>(frame));
        sent.remove(count - MOST_KEPT);
        dialogue.sent(frame);
    }

    /** The rest of the frame is not in the recording. */
    void lose() {
        if (announced != null) {
            announced = null;
            dialogue.lost(Source.CLIENT);
        }
    }

    Optional<Frame> numbered(long number) {
        return Optional.ofNullable(sent.get(number)).map(WeakReference::get);
    }
}
