package dev.mcpconformance.internal.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options that say which tools the kit may call. {@link Consent} has what they amount to.
 *
 * @param automatic whether tools that declare themselves safe are called unasked
 * @param explored patterns for the names of tools that may get any arguments
 */
public record ToolPolicy(
        List<NamedTool> named,
        Optional<NamedTool> slow,
        boolean automatic,
        List<String> explored,
        Optional<Path> calls) {

    /** Each option that allows a call, with its value as one word. */
    public Set<String> grants() {
        return Stream.of(
                        allNamed().map(tool -> "--tool " + URLEncoder.encode(tool.name(), UTF_8)),
                        explored.stream().map(glob -> "--explore " + URLEncoder.encode(glob, UTF_8)),
                        calls.stream()
                                .map(file -> "--calls " + URLEncoder.encode(String.valueOf(file.getFileName()), UTF_8)))
                .flatMap(words -> words)
                .collect(Collectors.toUnmodifiableSet());
    }

    public Stream<NamedTool> allNamed() {
        return Stream.concat(named.stream(), slow.stream());
    }

    /**
     * A tool that the user named.
     *
     * @param arguments empty to derive them from the tool's schema
     */
    public record NamedTool(String name, Optional<JsonNode> arguments) {
        /** Parses {@code NAME} or {@code NAME=JSON}. */
        public static NamedTool parse(String text) {
            int equals = text.indexOf('=');
            return equals < 0 ? of(text, null) : of(text.substring(0, equals), text.substring(equals + 1));
        }

        public static NamedTool of(String name, @Nullable String json) {
            if (name.isBlank()) {
                throw new IllegalArgumentException("A tool needs a name, as in echo={\"text\":\"hi\"}");
            }
            return new NamedTool(
                    name.strip(),
                    Optional.ofNullable(json)
                            .map(text -> JsonReader.DEFAULT
                                    .tryRead(text)
                                    .filter(JsonNode::isObject)
                                    .orElseThrow(() -> new IllegalArgumentException("The arguments of the tool '" + name
                                            + "' are not a JSON object. Quote them for your shell, as in '" + name
                                            + "={\"text\":\"hi\"}'"))));
        }

        @Override
        public String toString() {
            return name + arguments.map(json -> "=" + Json.write(json)).orElse("");
        }
    }
}
