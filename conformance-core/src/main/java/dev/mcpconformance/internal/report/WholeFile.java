package dev.mcpconformance.internal.report;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.AccessDeniedException;
import java.nio.file.CopyOption;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/** A text file that is replaced whole or not at all. Its methods throw {@link UncheckedIOException} with a message for users. */
public record WholeFile(Path path) {
    /** Writes what the file is to hold. */
    @FunctionalInterface
    public interface Content {
        void writeTo(Writer out) throws IOException;
    }

    /** Makes the folders on the way, and leaves the file as it is. */
    public void requireWritable() {
        try {
            if (Files.isDirectory(path)) {
                throw new FileSystemException(path.toString(), null, "it is a directory");
            }
            if (Files.exists(path) && !Files.isWritable(path)) {
                throw new AccessDeniedException(path.toString());
            }
            if (!isDevice()) {
                Files.delete(Files.createFile(draftBeside(destination())));
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    public void write(Content content) {
        put(content, StandardCopyOption.ATOMIC_MOVE);
    }

    /** The same for a file that must not exist yet. */
    public void create(Content content) {
        put(content);
    }

    private void put(Content content, CopyOption... move) {
        try {
            if (isDevice()) {
                writeTo(path, content);
                return;
            }
            Path destination = destination();
            Path draft = draftBeside(destination);
            try {
                writeTo(draft, content);
                Files.move(draft, destination, move);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Such as /dev/stdout or a named pipe, which must be written to and not replaced. */
    private boolean isDevice() {
        return Files.exists(path)
                && (!Files.isRegularFile(path) || path.toAbsolutePath().startsWith("/dev/stdout"));
    }

    private Path destination() throws IOException {
        return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
    }

    private static Path draftBeside(Path file) throws IOException {
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        return folder.resolve(".mcp-conformance-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    }

    private static void writeTo(Path file, Content content) throws IOException {
        try (Writer out = Files.newBufferedWriter(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            content.writeTo(out);
        }
    }

    private UncheckedIOException cannotWrite(IOException e) {
        // The writers of XML and HTML wrap what the disk said.
        Throwable root = e;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String reason = String.valueOf(root.getMessage());
        if (e instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (e instanceof FileAlreadyExistsException inTheWay) {
            reason = inTheWay.getFile()
                    + (Path.of(inTheWay.getFile()).endsWith(path.getFileName()) ? " exists" : " is not a directory");
        } else if (e instanceof FileSystemException refused) {
            reason = Objects.requireNonNullElse(refused.getReason(), "no file can be made there");
        }
        return new UncheckedIOException("Cannot write " + path + ": " + reason + ".", e);
    }
}
