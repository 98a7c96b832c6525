package dev.mcpconformance.internal.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.recording.Track;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.wire.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Writes frames as lines, on a thread of its own, because a server may stop reading. */
final class LineWriter {
    private static final Duration BETWEEN_FRAGMENTS = Duration.ofMillis(4);

    private sealed interface Job {}

    private record Write(List<Frame> frames, Delivery delivery) implements Job {}

    private record Close() implements Job {}

    private final BlockingQueue<Job> jobs = new LinkedBlockingQueue<>();
    private final OutputStream out;
    private final Optional<Track> track;
    private final Thread thread;

    LineWriter(OutputStream out, Optional<Track> track) {
        this.track = track;
        this.out = out;
        this.thread = Daemons.start("writer", this::work);
    }

    void send(List<Frame> frames, Delivery delivery) {
        track.ifPresent(recorded -> frames.forEach(frame -> record(frame, delivery, recorded)));
        jobs.add(new Write(frames, delivery));
    }

    private static void record(Frame frame, Delivery delivery, Track track) {
        if (delivery == Delivery.CONTENT_LENGTH) {
            byte[] header = lengthHeader(frame);
            track.data(Source.CLIENT, header, header.length);
            track.sent(frame, frame.bytes());
        } else {
            byte[] line = Arrays.copyOf(frame.bytes(), frame.size() + 1);
            line[frame.size()] = '\n';
            track.sent(frame, line);
        }
    }

    private static byte[] lengthHeader(Frame frame) {
        return ("Content-Length: " + frame.size() + "\r\n\r\n").getBytes(US_ASCII);
    }

    void close() {
        jobs.add(new Close());
    }

    void abort() {
        thread.interrupt();
        Daemons.join(thread, Duration.ofSeconds(1));
    }

    private void work() {
        try (out) {
            while (jobs.take() instanceof Write write) {
                write(write.frames(), write.delivery());
            }
        } catch (IOException | InterruptedException serverGone) {
            // The reader reports how the server ended.
        }
    }

    private void write(List<Frame> frames, Delivery delivery) throws IOException, InterruptedException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (Frame frame : frames) {
            if (delivery == Delivery.CONTENT_LENGTH) {
                all.writeBytes(lengthHeader(frame));
            }
            all.writeBytes(frame.bytes());
            if (delivery != Delivery.CONTENT_LENGTH) {
                all.write('\n');
            }
            if (delivery == Delivery.WRITE_EACH) {
                flush(all.toByteArray());
                all.reset();
            }
        }
        if (delivery == Delivery.FRAGMENTS) {
            writeFragments(all.toByteArray());
        } else {
            flush(all.toByteArray());
        }
    }

    private void writeFragments(byte[] bytes) throws IOException, InterruptedException {
        int from = 0;
        for (int at = 1; at < bytes.length; at++) {
            boolean insideCharacter = (bytes[at - 1] & 0xC0) == 0xC0;
            if (insideCharacter || bytes[at] == '\n' || at == 1 || at == bytes.length / 2) {
                flush(Arrays.copyOfRange(bytes, from, at));
                from = at;
                // Without the pause, the server would find the pieces joined again.
                Thread.sleep(BETWEEN_FRAGMENTS.toMillis());
            }
        }
        flush(Arrays.copyOfRange(bytes, from, bytes.length));
    }

    private void flush(byte[] bytes) throws IOException {
        out.write(bytes);
        out.flush();
    }
}
