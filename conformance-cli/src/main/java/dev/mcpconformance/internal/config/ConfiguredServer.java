package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.ConfigEntry;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One server of a config file. */
public final class ConfiguredServer {
    private final Path file;
    private final String serverName;
    private final JsonNode entry;
    private final Variables variables;

    ConfiguredServer(Path file, String serverName, JsonNode entry, Variables variables) {
        this.file = file;
        this.serverName = serverName;
        this.entry = entry;
        this.variables = variables;
    }

    /**
     * Throws {@link IllegalArgumentException} with a message for users, which repeats no value.
     *
     * @param overridden the variables and headers that the command line gives, whose values here need not make sense
     */
    public Target target(Collection<String> overridden) {
        try {
            if (entry.hasNonNull("command") == entry.hasNonNull("url")) {
                throw new IllegalArgumentException("It needs either a \"command\" or a \"url\".");
            }
            return entry.hasNonNull("url") ? overHttp(overridden) : process(overridden);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ", server '" + serverName + "': " + e.getMessage(), e);
        }
    }

    /** What outputs need to know of the entry. Ask only once {@link #target} has accepted it. */
    public ConfigEntry entry() {
        return new ConfigEntry(
                file,
                serverName,
                entry.hasNonNull("command") && entry.hasNonNull("envFile")
                        ? Optional.of(path("envFile"))
                        : Optional.empty(),
                variables.valuesIn(entry.toString()));
    }

    private HttpTarget overHttp(Collection<String> overridden) {
        HttpTarget target = HttpTarget.of(text("url", entry.path("url"), ""));
        for (Map.Entry<String, JsonNode> header : members("headers")) {
            String name = header.getKey();
            if (overridden.stream().noneMatch(name::equalsIgnoreCase)) {
                target = target.withHeader(name, text(name, header.getValue(), "--header '" + name + ": VALUE'"));
            }
        }
        return target;
    }

    private CommandTarget process(Collection<String> overridden) {
        CommandTarget target = CommandTarget.of(command())
                .describedAs(List.of(entry.path("command").asText()));
        for (Map.Entry<String, String> variable : environment(overridden).entrySet()) {
            target = target.withEnvironment(variable.getKey(), variable.getValue());
        }
        if (entry.hasNonNull("cwd")) {
            return target.withDirectory(path("cwd"));
        }
        return variables.workspace().isProject()
                ? target.withDirectory(variables.workspace().folder())
                : target;
    }

    private List<String> command() {
        if (entry.hasNonNull("args") && !entry.path("args").isArray()) {
            throw new IllegalArgumentException("\"args\" must be an array, with one string for each argument.");
        }
        List<String> command = new ArrayList<>(List.of(withHome(text("command", entry.path("command"), ""))));
        entry.path("args").forEach(argument -> command.add(text("args", argument, "")));
        return command;
    }

    private Map<String, String> environment(Collection<String> overridden) {
        Map<String, String> environment =
                new LinkedHashMap<>(entry.hasNonNull("envFile") ? EnvFile.read(path("envFile")) : Map.of());
        for (Map.Entry<String, JsonNode> variable : members("env")) {
            String name = variable.getKey();
            if (!overridden.contains(name)) {
                environment.put(name, text(name, variable.getValue(), "--env " + name + "=VALUE"));
            }
        }
        return environment;
    }

    private List<Map.Entry<String, JsonNode>> members(String name) {
        if (entry.hasNonNull(name) && !entry.path(name).isObject()) {
            throw new IllegalArgumentException("\"" + name + "\" must be an object of names and values.");
        }
        return entry.path(name).properties().stream()
                .filter(member -> !member.getValue().isNull())
                .toList();
    }

    private Path path(String name) {
        return variables.workspace().folder().resolve(withHome(text(name, entry.path(name), "")));
    }

    /** People write a port as a number, and a switch as a boolean. */
    private String text(String name, JsonNode value, String otherWay) {
        if (!value.isValueNode() || value.isNull()) {
            throw new IllegalArgumentException("\"" + name + "\" has a value that is not a string.");
        }
        return variables.expand(value.asText(), otherWay);
    }

    private static String withHome(String path) {
        return path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
    }
}
