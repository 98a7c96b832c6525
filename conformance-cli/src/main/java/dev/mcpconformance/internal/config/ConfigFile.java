package dev.mcpconformance.internal.config;

import static java.util.stream.Collectors.joining;

import dev.mcpconformance.internal.config.ListedServer.Standing;
import dev.mcpconformance.internal.transport.Target;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client's list of servers. What is wrong with it throws {@link IllegalArgumentException} with a message for users. */
public final class ConfigFile {
    /** Several clients use {@code mcpServers}. An entry belongs to the first dialect that lists it. */
    private static final List<Dialect> DIALECTS = List.of(
            new GeminiDialect(), new ClaudeCodeDialect(), new CommonDialect(), new ZedDialect(), new CodexDialect());

    private final Document file;

    /** In the order of their standing. */
    private final List<ListedServer> servers;

    private ConfigFile(Document file, List<ListedServer> servers) {
        this.file = file;
        this.servers = servers;
    }

    public static ConfigFile read(Path path, Surroundings surroundings) {
        List<String> parts =
                DIALECTS.stream().flatMap(dialect -> dialect.parts().stream()).toList();
        Document file = Document.read(path, parts, surroundings);
        Map<String, ListedServer> servers = new LinkedHashMap<>();
        DIALECTS.stream()
                .flatMap(dialect -> dialect.servers(file))
                .forEach(server -> servers.putIfAbsent(server.label(), server));
        if (servers.isEmpty()) {
            throw new IllegalArgumentException(path + " lists no server under \"mcpServers\" or \"servers\", or under"
                    + " \"context_servers\" or \"mcp_servers\"." + hint(file, parts));
        }
        return new ConfigFile(
                file,
                servers.values().stream()
                        .sorted(Comparator.comparing(ListedServer::standing))
                        .toList());
    }

    private static String hint(Document file, List<String> parts) {
        List<String> lists = parts.stream().map(part -> part.split("/", 2)[0]).toList();
        if (lists.stream().anyMatch(list -> file.json().path(list).isArray())) {
            return " The list must be an object, with a member for each server.";
        }
        return lists.stream()
                .flatMap(list -> Spelling.correction(file.json(), list).stream())
                .findFirst()
                .map(correction -> " " + correction)
                .orElse("");
    }

    /** The named server, or the only one that the client would use. No message repeats a value of the file. */
    public ConfiguredServer server(@Nullable String name) {
        ListedServer server = name == null ? only() : named(name);
        try {
            Entry entry = new Entry(file, server);
            Target target = server.dialect().target(entry);
            return entry.configured(target);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file.path() + ", server '" + server.label() + "': " + e.getMessage(), e);
        }
    }

    private ListedServer only() {
        Standing best = servers.get(0).standing();
        return single(server -> server.standing() == best)
                .orElseThrow(() -> new IllegalArgumentException(file.path()
                        + " lists several servers. Choose one with --server: " + labels(servers.stream()) + "."));
    }

    private ListedServer named(String name) {
        return single(server -> server.label().equals(name))
                .or(() -> single(server -> server.fullName().equals(name)))
                .or(() -> single(server -> server.name().equals(name)))
                .orElseThrow(() -> noneOrSeveral(name));
    }

    private IllegalArgumentException noneOrSeveral(String name) {
        String namesakes =
                labels(servers.stream().filter(server -> server.name().equals(name)));
        return new IllegalArgumentException(file.path()
                + (namesakes.isEmpty()
                        ? " has no server named '" + name + "'. Choose from: " + labels(servers.stream()) + "."
                        : " has a server named '" + name + "' in several projects. Run the kit in one of them, or"
                                + " choose with --server: " + namesakes + "."));
    }

    private Optional<ListedServer> single(Predicate<ListedServer> wanted) {
        List<ListedServer> found = servers.stream().filter(wanted).toList();
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    private static String labels(Stream<ListedServer> servers) {
        return servers.map(ListedServer::label).collect(joining(", "));
    }
}
