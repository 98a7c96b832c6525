package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.config.ListedServer.Standing;
import dev.mcpconformance.internal.transport.Target;
import java.util.List;
import java.util.stream.Stream;

/** Zed's settings. */
final class ZedDialect implements Dialect {
    @Override
    public List<String> parts() {
        return List.of("context_servers");
    }

    @Override
    public Stream<ListedServer> servers(Document file) {
        return ListedServer.under("context_servers", file, this, Expansion.NONE)
                .map(server -> isOfExtension(server.json()) ? server.with(Standing.INACTIVE) : server);
    }

    private static boolean isOfExtension(JsonNode entry) {
        return !entry.hasNonNull("command")
                && !entry.hasNonNull("url")
                && (entry.has("settings") || entry.path("source").asText().equals("extension"));
    }

    @Override
    public Target target(Entry entry) {
        if (!entry.has("command") && !entry.has("url") && isOfExtension(entry.json())) {
            throw new IllegalArgumentException("A Zed extension provides it, so the file has no command for it."
                    + " Give the server's command after --, in place of --config.");
        }
        // Older versions of Zed keep the program, its arguments and its variables in one object.
        return entry.json().path("command").isObject()
                ? entry.within("command").process("path")
                : entry.processOrHttp();
    }
}
