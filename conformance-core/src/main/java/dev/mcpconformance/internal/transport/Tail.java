package dev.mcpconformance.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** The last bytes of a stream. */
public final class Tail {
    private final byte[] ring;
    private long written;

    public Tail(int capacity) {
        this.ring = new byte[capacity];
    }

    void drain(InputStream stream) {
        try (stream) {
            byte[] chunk = new byte[8192];
            for (int length = stream.read(chunk); length >= 0; length = stream.read(chunk)) {
                append(chunk, length);
            }
        } catch (IOException closed) {
            // What was read until then is the tail.
        }
    }

    public synchronized void append(byte[] chunk, int length) {
        for (int i = 0; i < length; i++) {
            ring[(int) (written++ % ring.length)] = chunk[i];
        }
    }

    public synchronized String text() {
        if (written <= ring.length) {
            return new String(ring, 0, (int) written, UTF_8);
        }
        int oldest = (int) (written % ring.length);
        ByteArrayOutputStream ordered = new ByteArrayOutputStream(ring.length);
        ordered.write(ring, oldest, ring.length - oldest);
        ordered.write(ring, 0, oldest);
        String text = ordered.toString(UTF_8);
        // The first line has lost its start, and half a secret could not be masked.
        int firstBreak = text.stripTrailing().indexOf('\n');
        return firstBreak >= 0 ? text.substring(firstBreak + 1) : text.replaceFirst("^[^\\s\"]*", "…");
    }
}
