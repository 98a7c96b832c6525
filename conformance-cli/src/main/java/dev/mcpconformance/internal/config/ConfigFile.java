package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.JsonFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A client's list of servers. What is wrong with it throws {@link IllegalArgumentException} with a message for users. */
public record ConfigFile(Path path, Map<String, JsonNode> servers) {
    /** Claude and Cursor; VS Code's mcp.json; VS Code's settings.json. */
    private static final List<String> LISTS = List.of("/mcpServers", "/servers", "/mcp/servers");

    public static ConfigFile read(Path path) {
        JsonNode json = JsonFile.read(path, "config file").json();
        Map<String, JsonNode> servers = new LinkedHashMap<>();
        LISTS.forEach(list ->
                json.at(list).properties().forEach(server -> servers.putIfAbsent(server.getKey(), server.getValue())));
        if (servers.isEmpty()) {
            throw new IllegalArgumentException(path + " lists no server under \"mcpServers\" or \"servers\".");
        }
        return new ConfigFile(path, servers);
    }

    /**
     * The named server, or the only one.
     *
     * @param environment what its variables are looked up in
     */
    public ConfiguredServer server(@Nullable String name, Map<String, String> environment) {
        String names = String.join(", ", servers.keySet());
        if (name == null && servers.size() > 1) {
            throw new IllegalArgumentException(
                    path + " lists several servers. Choose one with --server: " + names + ".");
        }
        String chosen = name == null ? names : name;
        JsonNode entry = servers.get(chosen);
        if (entry == null) {
            throw new IllegalArgumentException(
                    path + " has no server named '" + name + "'. Choose from: " + names + ".");
        }
        return new ConfiguredServer(path, chosen, entry, new Variables(Workspace.of(path), environment));
    }
}
