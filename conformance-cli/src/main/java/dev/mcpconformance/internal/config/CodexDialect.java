package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import dev.mcpconformance.internal.wire.Headers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Codex's {@code config.toml}. It expands nothing, and has members that name environment variables instead. */
final class CodexDialect implements Dialect {
    @Override
    public List<String> parts() {
        return List.of("mcp_servers");
    }

    @Override
    public Stream<ListedServer> servers(Document file) {
        return ListedServer.under("mcp_servers", file, this, Expansion.NONE);
    }

    @Override
    public Target target(Entry entry) {
        return entry.isOverHttp() ? overHttp(entry) : process(entry);
    }

    private static CommandTarget process(Entry entry) {
        // The server inherits these anyway. Looking them up has their values masked.
        for (JsonNode variable : entry.items("env_vars")) {
            entry.variable(variable.path("name").asText(variable.asText()));
        }
        return entry.process("command");
    }

    private static HttpTarget overHttp(Entry entry) {
        HttpTarget target = entry.overHttp("url", "http_headers");
        for (Map.Entry<String, JsonNode> header : entry.headers("env_http_headers")) {
            Optional<String> value = entry.variable(header.getValue().asText()).filter(text -> !text.isBlank());
            if (value.isPresent()) {
                target = target.withHeader(header.getKey(), value.get());
            }
        }
        if (!entry.takesHeader(Headers.AUTHORIZATION)) {
            return target;
        }
        if (entry.has("bearer_token")) {
            throw new IllegalArgumentException("Codex refuses \"bearer_token\". Put the token in an environment"
                    + " variable, and name that in \"bearer_token_env_var\".");
        }
        return entry.has("bearer_token_env_var")
                ? target.withHeader(Headers.AUTHORIZATION, "Bearer " + token(entry))
                : target;
    }

    private static String token(Entry entry) {
        String name = entry.json().path("bearer_token_env_var").asText();
        // People paste the token itself here.
        String variable = Variables.isPlainName(name)
                ? "The environment variable " + name
                : "The environment variable that \"bearer_token_env_var\" names";
        return entry.variable(name)
                .filter(token -> !token.isEmpty())
                .orElseThrow(() -> new IllegalArgumentException(
                        variable + " is not set, or is empty. Set it, or give --header 'Authorization: VALUE'."));
    }
}
