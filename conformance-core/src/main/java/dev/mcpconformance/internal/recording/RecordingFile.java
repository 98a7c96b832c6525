package dev.mcpconformance.internal.recording;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.stream.IntStream;

/** A new file that only its owner can read. Nothing is buffered, so a line survives whatever ends the process. */
public final class RecordingFile {
    /** More than the line that marks a gap takes. */
    private static final int ROOM_FOR_A_GAP = 256;

    private final Path path;
    private final OutputStream out;
    private long size;
    private long recentLineEnd;
    /** At least {@link #ROOM_FOR_A_GAP} before the end, once that much has been written. */
    private long earlierLineEnd;

    private RecordingFile(Path path) throws IOException {
        this.path = path;
        // Unlike a channel, this stream is not closed by an interrupt.
        this.out = new FileOutputStream(path.toFile(), true);
    }

    /**
     * Takes the first free name of {@code calls.jsonl}, {@code calls.2.jsonl} and so on, since a client starts its server
     * again and again with the same command.
     */
    static RecordingFile create(Path wanted) {
        try {
            if (Files.exists(wanted) && !Files.isRegularFile(wanted)) {
                return new RecordingFile(wanted);
            }
            Path folder = requireNonNull(wanted.toAbsolutePath().getParent());
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            for (int number = 1; ; number++) {
                try {
                    return new RecordingFile(Files.createFile(numbered(wanted, number), ownerOnly(wanted)));
                } catch (FileAlreadyExistsException taken) {
                    // The next number may be free.
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot record to " + wanted + ": " + reason(wanted, e) + ".", e);
        }
    }

    /** The name that a recording would take now. */
    public static Path nextName(Path wanted) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> numbered(wanted, number))
                .filter(name -> !Files.isRegularFile(name))
                .findFirst()
                .orElseThrow();
    }

    /** The name that the recording with this number gets, counting from 1. */
    public static Path numbered(Path first, int number) {
        String name = String.valueOf(first.getFileName());
        int extension = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
        return number == 1
                ? first
                : first.resolveSibling(name.substring(0, extension) + "." + number + name.substring(extension));
    }

    private static FileAttribute<?>[] ownerOnly(Path file) {
        return file.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                }
                : new FileAttribute<?>[0];
    }

    private static String reason(Path wanted, IOException e) {
        if (Files.isDirectory(wanted)) {
            return "it is a directory";
        }
        if (e instanceof FileAlreadyExistsException inTheWay) {
            return inTheWay.getFile() + " is not a directory";
        }
        if (e instanceof FileSystemException refused) {
            return Objects.requireNonNullElse(
                    refused.getReason(),
                    e instanceof AccessDeniedException ? "permission denied" : "no file can be made there");
        }
        return String.valueOf(e.getMessage());
    }

    Path path() {
        return path;
    }

    void append(byte[] line) throws IOException {
        out.write(line);
        size += line.length;
        if (size - recentLineEnd >= ROOM_FOR_A_GAP) {
            earlierLineEnd = recentLineEnd;
            recentLineEnd = size;
        }
    }

    /** After a failed write, ends the file with this line. On a full disk it takes the room of the last entries. */
    void endWith(byte[] line) {
        for (long position : new long[] {size, earlierLineEnd}) {
            if (position > 0 && Files.isRegularFile(path) && overwrite(position, line)) {
                return;
            }
        }
    }

    private boolean overwrite(long position, byte[] line) {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(position);
            file.write(line);
            file.setLength(position + line.length);
            return true;
        } catch (IOException noRoom) {
            return false;
        }
    }

    void close() throws IOException {
        out.close();
        // Writing goes on without an error after a file or its folder is removed.
        if (!Files.exists(path)) {
            throw new IOException("it was removed");
        }
    }
}
