package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.nio.file.Path;

/** A config file in TOML. */
final class TomlFile {
    private TomlFile() {}

    static JsonNode read(Path path) {
        try {
            return new TomlMapper().readTree(TextFile.read(path, "the config file " + path));
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation();
            String where = place == null ? "" : " at line " + place.getLineNr();
            throw new IllegalArgumentException(path + " is not valid TOML" + where + ". " + why(e), e);
        }
    }

    /** The parser's own words may quote the file, which may hold credentials. */
    private static String why(JsonProcessingException e) {
        String reason = String.valueOf(e.getOriginalMessage());
        if (reason.contains("escape")) {
            return "Write each backslash twice, or put the string in single quotes.";
        }
        return reason.contains("Duplicate") || reason.contains("redefined")
                ? "A key or a table is defined twice."
                : "Check the quotes, commas and brackets there.";
    }
}
