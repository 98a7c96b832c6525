package dev.mcpconformance.internal.transport;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A pipe that, unlike the JDK's piped streams, does not break when a thread that used it ends. */
final class MemoryPipe {
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    private boolean closed;
    private @Nullable Thread sawTheEnd;

    InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return length == 0 ? 0 : take(into, offset, length);
            }

            @Override
            public int available() {
                return buffered();
            }

            @Override
            public void close() {
                MemoryPipe.this.close();
            }
        };
    }

    OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] from, int offset, int length) throws IOException {
                put(from, offset, length);
            }

            @Override
            public void close() {
                MemoryPipe.this.close();
            }
        };
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    synchronized boolean wasReadToItsEndBy(Thread thread) {
        return thread.equals(sawTheEnd);
    }

    private synchronized int buffered() {
        return buffer.position();
    }

    private synchronized int take(byte[] into, int offset, int length) throws IOException {
        waitUntil(() -> buffer.position() > 0);
        if (buffer.position() == 0) {
            sawTheEnd = Thread.currentThread();
            return -1;
        }
        int taken = Math.min(length, buffer.position());
        buffer.flip().get(into, offset, taken).compact();
        notifyAll();
        return taken;
    }

    private synchronized void put(byte[] from, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            waitUntil(buffer::hasRemaining);
            if (closed) {
                throw new IOException("Broken pipe");
            }
            int more = Math.min(length - done, buffer.remaining());
            buffer.put(from, offset + done, more);
            done += more;
            notifyAll();
        }
    }

    private synchronized void waitUntil(BooleanSupplier ready) throws InterruptedIOException {
        try {
            while (!closed && !ready.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
