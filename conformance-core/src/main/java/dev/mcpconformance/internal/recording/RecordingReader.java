package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads a recording entry by entry. Its methods throw {@link UncheckedIOException} with a message for users. */
public final class RecordingReader implements AutoCloseable {
    /** Far more than the recorder writes, and little enough to refuse another kind of file at once. */
    private static final int LONGEST_LINE = 4 << 20;

    private final Path path;
    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int filled;
    private long lineNumber;
    private boolean atEnd;

    private RecordingReader(Path path, InputStream in) {
        this.path = path;
        this.in = in;
    }

    public static RecordingReader open(Path path) {
        try {
            return new RecordingReader(path, new FileInputStream(path.toFile()));
        } catch (FileNotFoundException e) {
            throw new UncheckedIOException("Cannot read " + e.getMessage() + ".", e);
        }
    }

    /** To be called first. */
    public Header header() {
        Decoder first = nextLine()
                .flatMap(RecordingReader::parse)
                .filter(Decoder::isHeader)
                .orElseThrow(() -> refusal(path
                        + " is not a recording. 'trace --out' and 'run --record' write one, as JSON Lines in UTF-8."));
        return decode(first::header);
    }

    /** Empty at the end. A last line that was cut short counts as not written. */
    public Optional<Entry> next() {
        for (Optional<byte[]> bytes = nextLine(); bytes.isPresent(); bytes = nextLine()) {
            Optional<Decoder> line = parse(bytes.get());
            if (line.isEmpty() && !atEnd) {
                throw damaged("it is not JSON");
            }
            Optional<Entry> entry = line.flatMap(decoder -> decode(decoder::entry));
            if (entry.isPresent()) {
                return entry;
            }
        }
        return Optional.empty();
    }

    /** A frame reads JSON after a byte-order mark too. */
    private static Optional<Decoder> parse(byte[] line) {
        try {
            return Optional.of(Frame.read(line, JsonReader.DEFAULT))
                    .filter(Frame::isJson)
                    .map(frame -> new Decoder(frame.json()));
        } catch (LimitExceeded nothingTheKitWrote) {
            return Optional.empty();
        }
    }

    private <T> T decode(Supplier<T> decoding) {
        try {
            return decoding.get();
        } catch (IllegalArgumentException e) {
            throw damaged(String.valueOf(e.getMessage()));
        }
    }

    private Optional<byte[]> nextLine() {
        while (!atEnd) {
            byte[] line = readLine();
            if (line.length > 0 && (line[0] == '{' || !new String(line, UTF_8).isBlank())) {
                return Optional.of(line);
            }
        }
        return Optional.empty();
    }

    private byte[] readLine() {
        lineNumber++;
        ByteArrayOutputStream line = new ByteArrayOutputStream(256);
        while (position < filled || fill()) {
            int start = position;
            while (position < filled && buffer[position] != '\n') {
                position++;
            }
            line.write(buffer, start, position - start);
            if (position < filled) {
                position++;
                break;
            }
            if (line.size() > LONGEST_LINE) {
                throw damaged("it is longer than any line of a recording");
            }
        }
        return line.toByteArray();
    }

    private boolean fill() {
        try {
            position = 0;
            filled = in.read(buffer);
            atEnd = filled < 0;
            return !atEnd;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + path + ": " + e.getMessage() + ".", e);
        }
    }

    private UncheckedIOException damaged(String why) {
        return refusal("Cannot read line " + lineNumber + " of " + path + ": " + why + ".");
    }

    private static UncheckedIOException refusal(String message) {
        return new UncheckedIOException(message, new IOException(message));
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
