package dev.mcpconformance.internal.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * One direction of a proxied connection. What is read from it is passed on unchanged, just before the next wait for
 * input or on {@link #flush}, so its reader can record bytes before the other side has them.
 */
final class Relay extends InputStream {
    /** The side that was being written to has gone. */
    static final class SinkClosed extends IOException {
        private static final long serialVersionUID = 1L;

        SinkClosed(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private static final int LONGEST_HEAD = 128 << 10;

    private final InputStream source;
    private final byte[] buffer = new byte[16 << 10];
    private OutputStream sink;
    private int passedOn;
    private int position;
    private int filled;

    Relay(InputStream source, OutputStream sink) {
        this.source = source;
        this.sink = sink;
    }

    void connect(OutputStream other) {
        sink = other;
    }

    /**
     * Reads through the blank line after a head, as Latin-1, and does not pass it on. At the end of input, or past any
     * real head's size, it returns what it has.
     */
    String takeHead() throws IOException {
        flush();
        StringBuilder head = new StringBuilder();
        boolean hasText = false;
        while (head.length() < LONGEST_HEAD && (position < filled || fill())) {
            char next = (char) (buffer[position++] & 0xFF);
            passedOn = position;
            head.append(next);
            hasText |= next > ' ';
            if (next == '\n' && hasText && HttpHead.isWhole(head)) {
                break;
            }
        }
        return head.toString();
    }

    void pass(String head) throws SinkClosed {
        write(head.getBytes(ISO_8859_1), 0, head.length());
    }

    String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = read(); next != '\n'; next = read()) {
            if (next < 0 || line.length() > LONGEST_HEAD) {
                throw new EOFException("the connection was closed in a chunk");
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }

    @Override
    public int read() throws IOException {
        return position < filled || fill() ? buffer[position++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (position == filled && !fill()) {
            return -1;
        }
        int taken = Math.min(length, filled - position);
        System.arraycopy(buffer, position, into, offset, taken);
        position += taken;
        return taken;
    }

    /** Passes on all the rest, unread. */
    void drain() throws IOException {
        do {
            position = filled;
        } while (fill());
    }

    void flush() throws SinkClosed {
        int from = passedOn;
        passedOn = position;
        if (position > from) {
            write(buffer, from, position - from);
        }
    }

    private boolean fill() throws IOException {
        flush();
        int length = source.read(buffer);
        filled = Math.max(0, length);
        position = 0;
        passedOn = 0;
        return length > 0;
    }

    private void write(byte[] bytes, int offset, int length) throws SinkClosed {
        try {
            sink.write(bytes, offset, length);
        } catch (IOException e) {
            throw new SinkClosed(e);
        }
    }
}
