package dev.mcpconformance.internal.trace;

import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.recording.Track;
import dev.mcpconformance.internal.wire.Excerpts;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/** The body of one message on a relay, without the framing of its chunks. It never reads past its own end. */
final class HttpBody extends InputStream {
    private static final long UNTIL_CLOSE = Long.MAX_VALUE;

    private final Relay relay;
    private final HttpHead head;
    private boolean hasMoreChunks;
    private boolean inChunk;
    private long left;

    private HttpBody(Relay relay, HttpHead head, long withoutLength) throws ProtocolException {
        this.relay = relay;
        this.head = head;
        this.hasMoreChunks = head.header("Transfer-Encoding").endsWith("chunked");
        String length = head.header("Content-Length").split(",", 2)[0];
        if (!hasMoreChunks) {
            left = length.isEmpty() ? withoutLength : size(length, 10);
        }
    }

    static HttpBody ofRequest(Relay relay, HttpHead head) throws ProtocolException {
        return new HttpBody(relay, head, 0);
    }

    static HttpBody ofResponse(Relay relay, HttpHead head) throws ProtocolException {
        return new HttpBody(relay, head, UNTIL_CLOSE);
    }

    private static long size(String digits, int radix) throws ProtocolException {
        try {
            return Long.parseUnsignedLong(digits.strip(), radix) & Long.MAX_VALUE;
        } catch (NumberFormatException e) {
            throw new ProtocolException("the length of a body or a chunk is not a number");
        }
    }

    boolean isEmpty() {
        return left == 0 && !hasMoreChunks;
    }

    boolean lastsUntilClose() {
        return left == UNTIL_CLOSE;
    }

    /** Reads to the end, and records what it can decompress. */
    void copyTo(Optional<Track> track, Source from) throws IOException {
        if (track.isPresent() && !isEmpty()) {
            try {
                InputStream content = decompressed();
                byte[] chunk = new byte[16 << 10];
                for (int length = content.read(chunk); length >= 0; length = content.read(chunk)) {
                    track.get().data(from, chunk, length);
                }
            } catch (ZipException e) {
                track.get().note(new Fact.Gap(from, "a body could not be decompressed (" + e.getMessage() + ")"));
            }
        }
        transferTo(OutputStream.nullOutputStream());
    }

    private InputStream decompressed() throws IOException {
        String encoding = head.header("Content-Encoding");
        return switch (encoding) {
            case "", "identity" -> this;
            case "gzip" -> new GZIPInputStream(this);
            case "deflate" -> new InflaterInputStream(this);
            default -> throw new ZipException("its encoding is " + Excerpts.cut(encoding, 20));
        };
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (left == 0 && hasMoreChunks) {
            startChunk();
        }
        if (left == 0) {
            return -1;
        }
        int taken = relay.read(into, offset, (int) Math.min(length, left));
        if (left != UNTIL_CLOSE) {
            if (taken < 0) {
                throw new EOFException("the connection was closed in a body");
            }
            left -= taken;
        }
        return taken;
    }

    private void startChunk() throws IOException {
        if (inChunk) {
            relay.readLine();
        }
        inChunk = true;
        left = size(relay.readLine().split(";", 2)[0], 16);
        hasMoreChunks = left > 0;
        while (!hasMoreChunks && !relay.readLine().isEmpty()) {
            // A trailer.
        }
    }
}
