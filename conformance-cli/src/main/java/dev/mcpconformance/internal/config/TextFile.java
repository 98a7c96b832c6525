package dev.mcpconformance.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A small file in UTF-8, which may start with a byte-order mark. */
final class TextFile {
    private static final int LARGEST = 16 << 20;

    private TextFile() {}

    /**
     * What cannot be read throws {@link IllegalArgumentException} with a message for users.
     *
     * @param what names the file in that message
     */
    static String read(Path path, String what) {
        String refusal = "Cannot read " + what + ". ";
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(LARGEST + 1);
            if (bytes.length > LARGEST) {
                throw new IllegalArgumentException(refusal + "It is over 16 MiB.");
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", "");
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException(refusal + "It does not exist.", e);
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(refusal + "Save it as UTF-8.", e);
        } catch (IOException e) {
            throw new IllegalArgumentException(refusal + "Check that it is a text file that you may read.", e);
        }
    }
}
