package dev.mcpconformance.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.config.ListedServer.Standing;
import dev.mcpconformance.internal.transport.Target;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A project's {@code .mcp.json}, and {@code ~/.claude.json}, which lists the user's servers and those of each project. */
final class ClaudeCodeDialect implements Dialect {
    private static final String USER_SCOPE = "user";

    @Override
    public List<String> parts() {
        return List.of("mcpServers", "projects/*/mcpServers", "projects/*/disabledMcpServers");
    }

    @Override
    public Stream<ListedServer> servers(Document file) {
        JsonNode projects = file.json().path("projects");
        if (!projects.isObject() && !List.of(".mcp.json", ".claude.json").contains(file.fileName())) {
            return Stream.empty();
        }
        Optional<String> current = currentProject(projects, file.surroundings().directory());
        JsonNode here = current.map(projects::path).orElseGet(MissingNode::getInstance);
        Stream<ListedServer> ofProjects = projects.propertyStream().flatMap(project -> {
            boolean isCurrent = current.filter(project.getKey()::equals).isPresent();
            return listed(
                    project.getValue(),
                    project.getKey(),
                    workspace(project.getKey(), file),
                    server -> isCurrent ? standing(server, here) : Standing.OUT_OF_SCOPE);
        });
        Stream<ListedServer> ofUser = listed(
                file.json(),
                USER_SCOPE,
                file.workspace(),
                server ->
                        here.path("mcpServers").has(server.getKey()) ? Standing.OUT_OF_SCOPE : standing(server, here));
        return Stream.concat(ofProjects, ofUser);
    }

    private Stream<ListedServer> listed(
            JsonNode holder,
            String scope,
            Workspace workspace,
            Function<Map.Entry<String, JsonNode>, Standing> standing) {
        return holder.path("mcpServers")
                .propertyStream()
                .map(server -> new ListedServer(
                        server.getKey(),
                        scope,
                        standing.apply(server),
                        server.getValue(),
                        this,
                        Expansion.BRACES,
                        workspace));
    }

    private static Standing standing(Map.Entry<String, JsonNode> server, JsonNode project) {
        return Entry.lists(project.path("disabledMcpServers"), server.getKey())
                ? Standing.INACTIVE
                : Standing.of(server.getValue());
    }

    /** The innermost of those that hold the directory. */
    private static Optional<String> currentProject(JsonNode projects, Path directory) {
        Path real = folder(directory.toString()).orElse(directory);
        return projects.propertyStream()
                .map(Map.Entry::getKey)
                .filter(project -> folder(project).filter(real::startsWith).isPresent())
                .max(Comparator.comparing(
                        project -> folder(project).map(Path::getNameCount).orElse(0)));
    }

    /** A file that was copied from another machine names folders that are not there. */
    private static Workspace workspace(String project, Document file) {
        return folder(project)
                .map(folder -> new Workspace(folder, true))
                .orElseGet(() -> new Workspace(file.surroundings().directory(), false));
    }

    private static Optional<Path> folder(String project) {
        try {
            return Optional.of(Path.of(project).toRealPath());
        } catch (IOException | InvalidPathException notHere) {
            return Optional.empty();
        }
    }

    @Override
    public Target target(Entry entry) {
        return new CommonDialect().target(entry);
    }
}
