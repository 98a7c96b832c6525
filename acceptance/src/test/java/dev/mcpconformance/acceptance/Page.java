package dev.mcpconformance.acceptance;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, whose examples are tested. */
record Page(String text) {
    static Page read(String path) throws IOException {
        return new Page(Files.readString(Checkout.ROOT.resolve(path)));
    }

    /** The fenced blocks in this language. */
    List<String> blocks(String language) {
        return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$")
                .matcher(text)
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
