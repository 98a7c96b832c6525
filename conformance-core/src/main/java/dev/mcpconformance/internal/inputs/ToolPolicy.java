package dev.mcpconformance.internal.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.JsonReader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which tools the kit may call. */
public record ToolPolicy(List<NamedTool> named, Optional<NamedTool> slow, boolean automatic) {
    public Set<String> names() {
        return Stream.concat(named.stream(), slow.stream())
                .map(NamedTool::name)
                .collect(Collectors.toUnmodifiableSet());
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
