package dev.mcpconformance.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A page of the docs that is made from the code. */
public final class GeneratedPage {
    private GeneratedPage() {}

    /** With {@code -Ddocs.update}, the page is rewritten first. */
    public static void assertCurrent(String name, String content) throws IOException {
        Path page = Path.of("..", "docs", name);
        if (System.getProperty("docs.update") != null) {
            Files.writeString(page, content);
        }
        assertThat(Files.readString(page))
                .as("docs/%s; -Ddocs.update rewrites it", name)
                .isEqualToNormalizingNewlines(content);
    }

    public static String cell(String text) {
        return text.replace("|", "\\|").replace("*", "\\*").replace("<", "&lt;");
    }
}
