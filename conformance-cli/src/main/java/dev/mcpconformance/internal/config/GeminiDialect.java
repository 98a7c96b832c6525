package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.config.ListedServer.Standing;
import dev.mcpconformance.internal.transport.Target;
import java.util.List;
import java.util.stream.Stream;

/** Gemini CLI's settings and extensions. They look like Claude's files, in which {@code $NAME} is no variable. */
final class GeminiDialect implements Dialect {
    private static final List<String> OWN_MEMBERS = List.of("httpUrl", "trust", "includeTools", "excludeTools");

    @Override
    public List<String> parts() {
        return List.of("mcpServers", "mcp/allowed", "mcp/excluded");
    }

    @Override
    public Stream<ListedServer> servers(Document file) {
        boolean isGeminis = isGeminis(file);
        return ListedServer.under("mcpServers", file, this, Expansion.BRACES_AND_BARE)
                .filter(server -> isGeminis || hasOnlyHttpUrl(server.json()))
                .map(server ->
                        isLeftOut(server.name(), file.json().path("mcp")) ? server.with(Standing.INACTIVE) : server);
    }

    private static boolean isGeminis(Document file) {
        String name = file.fileName();
        if (file.isIn(".gemini") || name.startsWith("gemini")) {
            return true;
        }
        if (name.contains("mcp")
                || name.contains("claude")
                || Stream.of(".claude", ".cursor", ".vscode").anyMatch(file::isIn)) {
            return false;
        }
        return name.equals("settings.json")
                || file.json()
                        .path("mcpServers")
                        .valueStream()
                        .anyMatch(entry -> OWN_MEMBERS.stream().anyMatch(entry::has));
    }

    /** No other client could use such an entry. */
    private static boolean hasOnlyHttpUrl(JsonNode entry) {
        return Stream.of("command", "url").noneMatch(entry::hasNonNull)
                && entry.propertyStream().anyMatch(member -> Spelling.isAlike(member.getKey(), "httpUrl"));
    }

    private static boolean isLeftOut(String name, JsonNode rules) {
        return Entry.lists(rules.path("excluded"), name)
                || (!rules.path("allowed").isEmpty() && !Entry.lists(rules.path("allowed"), name));
    }

    /** Gemini CLI takes the first of these members that an entry has. */
    @Override
    public Target target(Entry entry) {
        return Stream.of("httpUrl", "url")
                .filter(entry::has)
                .findFirst()
                .<Target>map(url -> entry.overHttp(url, "headers"))
                .orElseGet(() -> new CommonDialect().target(entry));
    }
}
