package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.JsonFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What a config file holds, be it JSON or TOML. */
record Document(Path path, JsonNode json, Surroundings surroundings) {
    /** Keeps only these {@link Dialect#parts}, since Claude Code's file can hold a history that is larger than the heap. */
    static Document read(Path path, List<String> parts, Surroundings surroundings) {
        boolean isToml = path.toString().toLowerCase(Locale.ROOT).endsWith(".toml");
        JsonNode json = isToml
                ? TomlFile.read(path)
                : JsonFile.readParts(
                        path, "config file", member -> parts.stream().anyMatch(part -> overlaps(part, member)));
        return new Document(path, json, surroundings);
    }

    /** Whether the member is in the part or on the way to it, in any {@link Spelling}, so that a message can point that out. */
    private static boolean overlaps(String part, List<String> member) {
        String[] steps = part.split("/", -1);
        return IntStream.range(0, Math.min(steps.length, member.size()))
                .allMatch(depth -> steps[depth].equals("*") || Spelling.isAlike(steps[depth], member.get(depth)));
    }

    /** In lower case. */
    String fileName() {
        return String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    }

    boolean isIn(String folder) {
        return Workspace.folderOf(path).endsWith(folder);
    }

    Workspace workspace() {
        return Workspace.of(path, surroundings);
    }
}
