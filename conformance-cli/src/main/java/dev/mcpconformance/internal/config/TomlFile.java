package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A config file in TOML. */
final class TomlFile {
    private TomlFile() {}

    static JsonNode read(Path path) {
        String text = TextFile.read(path, "the config file " + path);
        try {
            return new TomlMapper().readTree(text);
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation();
            String where = place == null ? "" : " at line " + place.getLineNr();
            throw new IllegalArgumentException(path + " is not valid TOML" + where + ". " + why(e, text), e);
        }
    }

    /** The parser's own words may quote the file, which may hold credentials. */
    private static String why(JsonProcessingException e, String text) {
        String reason = String.valueOf(e.getOriginalMessage());
        long before = e.getLocation() == null ? 0 : Math.max(0, e.getLocation().getLineNr() - 1);
        String line = Stream.of(text.split("\n", -1)).skip(before).findFirst().orElse("");
        if (line.startsWith("```")) {
            return "Remove the Markdown fence.";
        }
        if (line.stripTrailing().contains("\r")) {
            return "End each line with LF or CRLF, and not with CR alone.";
        }
        if (line.contains("\u00A0")) {
            return "Replace the no-break space there with a plain one.";
        }
        if (reason.contains("escape")) {
            return "Write each backslash twice, or put the string in single quotes.";
        }
        return reason.contains("Duplicate") || reason.contains("redefined")
                ? "A key or a table is defined twice."
                : "Check the quotes, commas and brackets there.";
    }
}
