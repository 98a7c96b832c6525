package dev.mcpconformance.internal.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The headers that repeat parts of a request's body in 2026-07-28, with those that the listed tools ask for. */
public final class ToolHeaders {
    private static final Map<String, String> NAMED_BY = Map.of(
            "tools/call",
            "name",
            "prompts/get",
            "name",
            "resources/read",
            "uri",
            "tasks/get",
            "taskId",
            "tasks/update",
            "taskId",
            "tasks/cancel",
            "taskId");
    private static final Pattern PLAIN = Pattern.compile("(?!=\\?base64\\?.*\\?=$)([!-~]([\t -~]*[!-~])?)?");
    private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

    /** An argument that a header repeats, and the names of the properties that lead to it. */
    public record Mirror(String header, List<String> path) {
        public JsonNode in(JsonNode arguments) {
            JsonNode value = arguments;
            for (String name : path) {
                value = value.path(name);
            }
            return value;
        }
    }

    private final Map<String, List<Mirror>> byTool = new ConcurrentHashMap<>();

    ToolHeaders() {}

    void learn(JsonNode listing) {
        Json.elements(listing.path("tools")).forEach(tool -> {
            List<Mirror> mirrors = mirrors(tool.path("inputSchema"), List.of());
            if (!mirrors.isEmpty()) {
                byTool.put(tool.path("name").asText(), mirrors);
            }
        });
    }

    public List<Mirror> of(String tool) {
        return byTool.getOrDefault(tool, List.of());
    }

    Headers mirror(JsonNode message) {
        String method = message.path("method").textValue();
        if (method == null) {
            return Headers.NONE;
        }
        Headers headers = Headers.NONE.with(Headers.METHOD, encode(method));
        JsonNode name = message.path("params").path(NAMED_BY.getOrDefault(method, ""));
        if (name.isTextual()) {
            headers = headers.with(Headers.NAME, encode(name.asText()));
        }
        for (Mirror mirror : method.equals("tools/call") ? of(name.asText()) : List.<Mirror>of()) {
            JsonNode value = mirror.in(message.path("params").path("arguments"));
            if (value.isValueNode() && !value.isNull()) {
                headers = headers.with(mirror.header(), encode(value.asText()));
            }
        }
        return headers;
    }

    private static List<Mirror> mirrors(JsonNode schema, List<String> path) {
        List<Mirror> found = new ArrayList<>();
        String name = schema.path("x-mcp-header").textValue();
        if (name != null && !path.isEmpty() && TOKEN.matcher(name).matches()) {
            found.add(new Mirror(Headers.PARAM + name, path));
        }
        schema.path("properties")
                .properties()
                .forEach(property -> found.addAll(mirrors(
                        property.getValue(),
                        Stream.concat(path.stream(), Stream.of(property.getKey()))
                                .toList())));
        return found;
    }

    private static String encode(String value) {
        return PLAIN.matcher(value).matches() ? value : inBase64(value);
    }

    /** The form for a value that a header cannot hold as it is. */
    public static String inBase64(String value) {
        return "=?base64?" + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + "?=";
    }
}
