package dev.mcpconformance.internal.run.baseline;

import dev.mcpconformance.internal.report.WholeFile;
import dev.mcpconformance.internal.result.Result;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** A baseline and where it is kept. What cannot be read throws {@link IllegalArgumentException} with a message for users. */
record BaselineFile(Path path, Baseline baseline, String newline) {
    private static final int LARGEST = 4 << 20;

    static BaselineFile read(Path path) {
        String text = text(path);
        try {
            return new BaselineFile(path, BaselineText.parse(text), text.contains("\r\n") ? "\r\n" : "\n");
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(path + ", " + e.getMessage(), e);
        }
    }

    private static String text(Path path) {
        try {
            if (Files.size(path) > LARGEST) {
                throw new IllegalArgumentException(path + " is over 4 MiB, which is too large for a baseline.");
            }
            return Files.readString(path);
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException(
                    "The baseline " + path + " does not exist. --write-baseline makes one.", e);
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("The baseline " + path + " is not UTF-8. Save it as UTF-8.", e);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "Cannot read the baseline " + path + ". Check that it is a file that you may read.", e);
        }
    }

    BaselineFile updatedBy(List<Result> results) {
        return new BaselineFile(path, baseline.updatedBy(results), newline);
    }

    void write() {
        new WholeFile(path).write(out -> out.write(BaselineText.write(baseline).replace("\n", newline)));
    }
}
