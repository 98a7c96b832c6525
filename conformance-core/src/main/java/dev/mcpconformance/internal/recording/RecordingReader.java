package dev.mcpconformance.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Reads a recording entry by entry. Its methods throw {@link UncheckedIOException} with a message for users. */
public final class RecordingReader implements AutoCloseable {
    /** Far more than the recorder writes, and little enough to refuse another kind of file at once. */
    private static final int LONGEST_LINE = 4 << 20;

    private final Path path;

    private final byte[] buffer = new byte[1 << 16];
    private final LineParser parser = new LineParser();
    private FileChannel in;
    private int position;
    private int filled;
    private long lineNumber;
    private boolean atEnd;

    private RecordingReader(Path path, FileChannel in) {
        this.path = path;
        this.in = in;
    }

    public static RecordingReader open(Path path) {
        try {
            return new RecordingReader(path, new FileInputStream(path.toFile()).getChannel());
        } catch (FileNotFoundException e) {
            throw new UncheckedIOException("Cannot read " + e.getMessage() + ".", e);
        }
    }

    /** To be called first. */
    public Header header() {
        Decoder first = nextLine()
                .flatMap(this::parse)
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

    /** Shows the entries that are left, and then goes back to the first of them. */
    public void preview(Consumer<Entry> entries) {
        try {
            if (!Files.isRegularFile(path)) {
                spool();
            }
            long offset = in.position() - Math.max(0, filled - position);
            long line = lineNumber;
            for (Optional<Entry> next = next(); next.isPresent(); next = next()) {
                entries.accept(next.get());
            }
            in.position(offset);
            lineNumber = line;
            position = 0;
            filled = 0;
            atEnd = false;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** A pipe can be read only once, so the rest of it goes to a file that only its owner can read. */
    private void spool() throws IOException {
        try (FileChannel pipe = in) {
            in = FileChannel.open(
                    Files.createTempFile("recording", ".jsonl"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
            OutputStream copy = Channels.newOutputStream(in);
            for (; filled >= 0; position = 0, filled = pipe.read(ByteBuffer.wrap(buffer))) {
                copy.write(buffer, position, filled - position);
            }
            in.position(0);
        }
    }

    private Optional<Decoder> parse(byte[] line) {
        return parser.read(line).map(Decoder::new);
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
        ByteArrayOutputStream line = new ByteArrayOutputStream(0);
        while (position < filled || fill()) {
            int start = position;
            while (position < filled && buffer[position] != '\n') {
                position++;
            }
            if (position < filled && line.size() == 0) {
                return Arrays.copyOfRange(buffer, start, position++);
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
            filled = in.read(ByteBuffer.wrap(buffer));
            atEnd = filled < 0;
            return !atEnd;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private UncheckedIOException unreadable(IOException e) {
        return new UncheckedIOException("Cannot read " + path + ": " + e.getMessage() + ".", e);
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
