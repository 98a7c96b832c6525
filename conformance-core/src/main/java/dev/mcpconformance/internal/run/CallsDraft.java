package dev.mcpconformance.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.calls.CallsFile;
import dev.mcpconformance.internal.calls.References;
import dev.mcpconformance.internal.inputs.Tool;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.report.WholeFile;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The calls file that {@code --write-calls} makes. It is safe to run as it stands. */
public record CallsDraft(Path path) {
    private static final int LONGEST_DESCRIPTION = 400;

    private static final String HEAD = """
            // Run these calls with --calls. They are made in order, once in each revision that is tested.
            // The arguments are made up, so write your own. Then remove the skip from each tool that may be called.
            // An entry can also say what it expects, and keep values for later ones. See docs/tools.md of the kit.
            {
              "format": %d,
              "calls": [
            """.formatted(CallsFile.FORMAT);

    /** Called before a run. */
    public void requireUsable() {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new IllegalArgumentException(
                    path + " exists, and --write-calls never replaces a file. Give it another name.");
        }
        new WholeFile(path).requireWritable();
    }

    /** Throws {@link java.io.UncheckedIOException} with a message for users. */
    public void write(Collection<Tool> tools, Predicate<Tool> takesMadeUpArguments, Secrets secrets) {
        String entries = tools.stream()
                .map(tool -> entry(tool, takesMadeUpArguments.test(tool), secrets))
                .collect(Collectors.joining(",\n\n", "", tools.isEmpty() ? "" : "\n"));
        new WholeFile(path).create(out -> out.write(HEAD + entries + "  ]\n}\n"));
    }

    private static String entry(Tool tool, boolean takesMadeUpArguments, Secrets secrets) {
        JsonNode arguments = Json.mapStrings(
                References.escape(tool.derivedArguments()), text -> TextNode.valueOf(secrets.mask(text)));
        List<String> members = new ArrayList<>(List.of(
                "\"tool\": " + json(TextNode.valueOf(secrets.maskSubject(tool.name()))),
                "\"arguments\": " + json(arguments)));
        if (!tool.isReadOnly()) {
            members.add("\"skip\": \"It is not declared read-only.\"");
        } else if (!takesMadeUpArguments && !arguments.isEmpty()) {
            members.add(
                    "// A tool may refuse made-up arguments. Remove this outcome once they are real.\n      \"outcome\": \"any\"");
        }

        String description =
                secrets.mask(tool.definition().path("description").asText()).strip();
        return Excerpts.cut(description, LONGEST_DESCRIPTION)
                        .lines()
                        .filter(line -> !line.isBlank())
                        .map(line -> "    // " + SafeText.of(line.strip()) + "\n")
                        .collect(Collectors.joining())
                + members.stream().collect(Collectors.joining(",\n      ", "    {\n      ", "\n    }"));
    }

    /** The escapes of safe text are those of JSON. */
    private static String json(JsonNode value) {
        return SafeText.of(Json.write(value));
    }
}
