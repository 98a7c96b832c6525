package dev.mcpconformance.internal.recording;

import dev.mcpconformance.internal.wire.Excerpts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Writes a recording, from any thread. No fault of its own reaches the caller, whose traffic must go on. */
public final class RecordingWriter implements AutoCloseable {
    /**
     * What is kept out of a recording.
     *
     * @param secrets each is replaced by a filler of the same length
     */
    public record Omissions(List<String> secrets, int messageBytes) {}

    private final RecordingFile file;
    private final Header header;
    private volatile Blanks blanks;
    private final int messageBytes;
    private final Consumer<String> complaints;
    private final Consumer<Entry> listener;
    private final long start = System.nanoTime();
    private final AtomicLong connections = new AtomicLong();
    private final AtomicLong exchanges = new AtomicLong();
    private boolean writing = true;
    private boolean hasGap;
    private Optional<String> failure = Optional.empty();

    private RecordingWriter(
            RecordingFile file,
            Header header,
            Omissions omissions,
            Consumer<String> complaints,
            Consumer<Entry> listener) {
        this.file = file;
        this.header = header;
        this.blanks = Blanks.NONE.with(omissions.secrets().stream());
        this.messageBytes = omissions.messageBytes();
        this.complaints = complaints;
        this.listener = listener;
    }

    /**
     * Creates the file, under another name if this one is taken.
     *
     * @param complaints is told once of each kind of fault, and must not block
     * @param listener is given each entry in order, even when the file has failed, and must not block
     * @throws UncheckedIOException if the file cannot be created
     */
    public static RecordingWriter start(
            Path path, Header header, Omissions omissions, Consumer<String> complaints, Consumer<Entry> listener) {
        RecordingWriter recorder =
                new RecordingWriter(RecordingFile.create(path), header, omissions, complaints, listener);
        recorder.write(Encoder.line(header));
        return recorder;
    }

    public Path path() {
        return file.path();
    }

    /** The time on the recording's clock. */
    public long nanos() {
        return System.nanoTime() - start;
    }

    public Track newConnection() {
        return new Track(this, connections.incrementAndGet(), 0, null);
    }

    /** Keeps one more secret out of every track, from now on. */
    public synchronized void omit(String secret) {
        blanks = blanks.with(Spellings.of(secret));
    }

    Blanks blanks() {
        return blanks;
    }

    boolean isOfARun() {
        return header.isOfARun();
    }

    int messageBytes() {
        return messageBytes;
    }

    long nextExchange() {
        return exchanges.incrementAndGet();
    }

    /** Ends the file without its last line, so that an audit can tell that the kit was interrupted. */
    public synchronized void breakOff() {
        idle();
        writing = false;
    }

    public void idle() {
        record(0, 0, new Fact.Idle());
    }

    /** The time is taken under the lock, so that entries are in its order. */
    synchronized void record(long connection, long exchange, Fact fact) {
        Entry entry = new Entry(nanos(), connection, exchange, fact);
        write(Encoder.line(entry));
        listener.accept(entry);
        if (fact instanceof Fact.Gap gap && !hasGap) {
            hasGap = true;
            complaints.accept("The recording has a gap: " + gap.reason() + ". The traffic is not affected.");
        }
    }

    private synchronized void write(byte[] line) {
        try {
            if (writing) {
                file.append(line);
            }
        } catch (IOException e) {
            writing = false;
            String reason = Excerpts.cut(String.valueOf(e.getMessage()), 60);
            file.endWith(Encoder.line(new Entry(nanos(), 0, 0, new Fact.Stopped(reason))));
            fail(reason);
            complaints.accept("Recording has stopped, since " + path() + " cannot be written: " + reason
                    + ". The traffic is not affected.");
        }
    }

    @Override
    public synchronized void close() {
        record(0, 0, new Fact.End());
        writing = false;
        try {
            file.close();
        } catch (IOException e) {
            fail(String.valueOf(e.getMessage()));
            complaints.accept("The recording " + path() + " is not whole: " + e.getMessage() + ".");
        }
    }

    private void fail(String reason) {
        failure = failure.or(() -> Optional.of("Cannot write " + path() + ": " + reason + "."));
    }

    /** A sentence that says why the file is not whole, if it is not. */
    public synchronized Optional<String> failure() {
        return failure;
    }
}
