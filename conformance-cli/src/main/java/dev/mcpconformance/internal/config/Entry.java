package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.config.Variables.Place;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.ConfigEntry;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the members that the entries of all dialects share. No message repeats a value. */
final class Entry {
    private final Document file;
    private final ListedServer server;
    private final JsonNode json;
    private final Variables variables;

    Entry(Document file, ListedServer server) {
        this(file, server, server.json(), new Variables(file, server));
    }

    private Entry(Document file, ListedServer server, JsonNode json, Variables variables) {
        this.file = file;
        this.server = server;
        this.json = json;
        this.variables = variables;
    }

    static boolean lists(JsonNode names, String name) {
        return names.valueStream().map(JsonNode::asText).anyMatch(name::equals);
    }

    JsonNode json() {
        return json;
    }

    /** The object under this member, as an entry. */
    Entry within(String name) {
        return new Entry(file, server, json.path(name), variables);
    }

    /** Refuses a member that is spelled almost like this. */
    boolean has(String name) {
        Spelling.correction(json, name).ifPresent(correction -> {
            throw new IllegalArgumentException(correction);
        });
        return json.hasNonNull(name);
    }

    /** The value of an environment variable, which outputs then mask. */
    Optional<String> variable(String name) {
        return variables.ofEnvironment(name);
    }

    boolean isOverHttp() {
        if (has("command") == has("url")) {
            throw new IllegalArgumentException("It needs either a \"command\" or a \"url\".");
        }
        return has("url");
    }

    Target processOrHttp() {
        return isOverHttp() ? overHttp("url", "headers") : process("command");
    }

    /** From the members with these names. */
    HttpTarget overHttp(String url, String headers) {
        HttpTarget target = HttpTarget.of(text(url, json.path(url), Place.REQUEST, ""));
        for (Map.Entry<String, JsonNode> header : headers(headers)) {
            String name = header.getKey();
            target = target.withHeader(
                    name, text(name, header.getValue(), Place.REQUEST, "--header '" + name + ": VALUE'"));
        }
        return target;
    }

    /** Those under this member that the kit {@linkplain #takesHeader takes}. */
    List<Map.Entry<String, JsonNode>> headers(String name) {
        return members(name).stream()
                .filter(header -> takesHeader(header.getKey()))
                .toList();
    }

    /** The kit has to choose the protocol's headers and what it accepts, or it would blame the server for the result. */
    boolean takesHeader(String name) {
        return !HttpTarget.isKeptByTheKit(name)
                && !name.matches("(?i)accept(-encoding)?")
                && file.surroundings().givenHeaders().stream().noneMatch(name::equalsIgnoreCase);
    }

    /** With the program that this member names. */
    CommandTarget process(String program) {
        if (!has(program)) {
            throw new IllegalArgumentException("It needs a \"" + program + "\".");
        }
        List<String> command = new ArrayList<>();
        command.add(Workspace.withHome(text(program, json.path(program), Place.COMMAND, "")));
        items("args").forEach(argument -> command.add(text("args", argument, Place.COMMAND, "")));
        CommandTarget target =
                CommandTarget.of(command).describedAs(List.of(json.path(program).asText()));
        for (Map.Entry<String, String> variable : environment().entrySet()) {
            target = target.withEnvironment(variable.getKey(), variable.getValue());
        }
        if (has("cwd")) {
            return target.withDirectory(path("cwd"));
        }
        return server.workspace().isProject()
                ? target.withDirectory(server.workspace().folder())
                : target;
    }

    private Map<String, String> environment() {
        Map<String, String> environment =
                new LinkedHashMap<>(envFile().map(EnvFile::read).orElse(Map.of()));
        for (Map.Entry<String, JsonNode> variable : members("env")) {
            String name = variable.getKey();
            if (!file.surroundings().givenVariables().containsKey(name)) {
                environment.put(name, variables.expandOwn(name, string(name, variable.getValue())));
            }
        }
        return environment;
    }

    private Optional<Path> envFile() {
        return has("envFile") ? Optional.of(path("envFile")) : Optional.empty();
    }

    List<JsonNode> items(String name) {
        if (has(name) && !json.path(name).isArray()) {
            throw new IllegalArgumentException("\"" + name + "\" must be an array, with one string for each item.");
        }
        return json.path(name).valueStream().toList();
    }

    private List<Map.Entry<String, JsonNode>> members(String name) {
        if (has(name) && !json.path(name).isObject()) {
            throw new IllegalArgumentException("\"" + name + "\" must be an object of names and values.");
        }
        return json.path(name)
                .propertyStream()
                .filter(member -> !member.getValue().isNull())
                .toList();
    }

    private Path path(String name) {
        return server.workspace().resolve(text(name, json.path(name), Place.COMMAND, ""));
    }

    private String text(String name, JsonNode value, Place place, String otherWay) {
        return variables.expand(string(name, value), place, otherWay);
    }

    /** People write a port as a number, and a switch as a boolean. */
    private static String string(String name, JsonNode value) {
        if (!value.isValueNode() || value.isNull()) {
            throw new IllegalArgumentException("\"" + name + "\" has a value that is not a string.");
        }
        return value.asText();
    }

    /** The target that a dialect has made of this entry, with what it took from elsewhere. */
    ConfiguredServer configured(Target target) {
        Optional<Path> envFile = target.process().flatMap(any -> envFile());
        return new ConfiguredServer(
                target,
                new ConfigEntry(file.path(), server.label(), envFile, variables.usedFiles(), variables.usedValues()),
                variables.usedNames());
    }
}
