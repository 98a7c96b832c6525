package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.recording.RecordingFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A file that a command reads or writes.
 *
 * @param role completes "It is …", and names the option that gave the file
 * @param content what would be lost with it, such as "the baseline"
 */
public record NamedFile(Path path, String role, String content) {
    /** As many as Linux follows. */
    private static final int MOST_LINKS = 40;

    public static NamedFile of(String option, Path path, String content) {
        return new NamedFile(path, "the file of " + option, content);
    }

    /** A recording takes the next free name if this one is in use, and neither may be another file's. */
    public static Stream<NamedFile> ofRecording(String option, Path wanted) {
        return Stream.of(wanted, RecordingFile.nextName(wanted))
                .distinct()
                .map(file -> of(option, file, "the recording"));
    }

    /** Throws {@link IllegalArgumentException} if an output is an input or another output, however they are spelled. */
    public static void requireApart(List<NamedFile> outputs, List<NamedFile> inputs) {
        for (int at = 0; at < outputs.size(); at++) {
            NamedFile output = outputs.get(at);
            inputs.forEach(output::requireNotToReplace);
            outputs.subList(0, at).forEach(output::requireNotToReplace);
        }
    }

    private void requireNotToReplace(NamedFile other) {
        // A device such as /dev/null holds nothing to lose.
        boolean isDevice = Files.exists(path) && !Files.isRegularFile(path);
        if (!isDevice && isSameAs(other.path)) {
            throw new IllegalArgumentException(path + " is " + other.role + " and " + role + ", which would replace "
                    + other.content + ". Give each a file of its own.");
        }
    }

    private boolean isSameAs(Path other) {
        try {
            Path mine = real(path.toAbsolutePath(), MOST_LINKS);
            Path theirs = real(other.toAbsolutePath(), MOST_LINKS);
            // Only this comparison sees a hard link.
            return mine.equals(theirs)
                    || (Files.exists(mine) && Files.exists(theirs) && Files.isSameFile(mine, theirs));
        } catch (IOException unreachable) {
            // What cannot be reached cannot be replaced either.
            return false;
        }
    }

    /** Where a file is or will be, since neither it nor its folders need exist yet. */
    private static Path real(Path file, int links) throws IOException {
        Path folder = file.getParent();
        if (folder == null || Files.exists(file)) {
            return file.toRealPath();
        }
        Path resolved = real(folder, links).resolve(file.getFileName()).normalize();
        return links > 0 && Files.isSymbolicLink(resolved)
                ? real(resolved.resolveSibling(Files.readSymbolicLink(resolved)), links - 1)
                : resolved;
    }
}
