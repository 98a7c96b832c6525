package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A client's list of servers. What is wrong with it throws {@link IllegalArgumentException} with a message for users. */
public record ConfigFile(Path path, Map<String, JsonNode> servers) {
    /** Claude and Cursor; VS Code's mcp.json; VS Code's settings.json. */
    private static final List<String> LISTS = List.of("/mcpServers", "/servers", "/mcp/servers");

    private static final int LARGEST = 16 << 20;

    public static ConfigFile read(Path path) {
        JsonNode json = parse(path);
        Map<String, JsonNode> servers = new LinkedHashMap<>();
        LISTS.forEach(list ->
                json.at(list).properties().forEach(server -> servers.putIfAbsent(server.getKey(), server.getValue())));
        if (servers.isEmpty()) {
            throw new IllegalArgumentException(path + " lists no server under \"mcpServers\" or \"servers\".");
        }
        return new ConfigFile(path, servers);
    }

    private static JsonNode parse(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(LARGEST + 1);
            if (bytes.length > LARGEST) {
                throw new IllegalArgumentException(path + " is over 16 MiB, which is too large for a config file.");
            }
            return JsonMapper.builder()
                    .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .build()
                    .readTree(bytes);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(path + " is not valid JSON" + where(e.getLocation()) + ". " + why(e), e);
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("The config file " + path + " does not exist.", e);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "Cannot read " + path + ". Check that it is a text file that you may read.", e);
        }
    }

    private static String where(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    /** Jackson's own words would quote the file, which holds credentials. */
    private static String why(JsonProcessingException e) {
        String reason = String.valueOf(e.getOriginalMessage());
        if (reason.contains("UTF-8")) {
            return "Save it as UTF-8.";
        }
        return reason.contains("escape")
                ? "Write each backslash twice."
                : "Check the quotes, commas and brackets there.";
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
