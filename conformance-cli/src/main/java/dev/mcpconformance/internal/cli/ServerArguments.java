package dev.mcpconformance.internal.cli;

import dev.mcpconformance.internal.config.ConfigFile;
import dev.mcpconformance.internal.config.ConfiguredServer;
import dev.mcpconformance.internal.config.ConfiguredTarget;
import dev.mcpconformance.internal.config.Surroundings;
import dev.mcpconformance.internal.oauth.Login;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the command line says of the server to test.
 *
 * @param environment the assignments of {@code --env}
 * @param inherited the kit's own environment
 */
record ServerArguments(
        List<String> command,
        @Nullable String url,
        List<String> headers,
        Login login,
        @Nullable Path config,
        @Nullable String serverName,
        List<String> environment,
        @Nullable Path directory,
        Map<String, String> inherited) {
    Target target() {
        return config == null ? withFlags(typed()) : configured(config);
    }

    private Target withFlags(Target server) {
        if (server instanceof HttpTarget http) {
            return withHeadersAndCommand(http);
        }
        if (!headers.isEmpty()) {
            throw new IllegalArgumentException(
                    "--header needs --url. A server over stdio takes its credentials from --env.");
        }
        CommandTarget process = withEnvironmentAndDirectory((CommandTarget) server);
        if (login.isAskedFor() || HttpTarget.wantsIssuer(process)) {
            throw new IllegalArgumentException(
                    "Logging in and {issuer} need --url. A server over stdio takes its credentials from --env.");
        }
        return process;
    }

    private Target typed() {
        if (serverName != null) {
            throw new IllegalArgumentException("--server needs --config, the file that lists it.");
        }
        if (url == null && command.isEmpty()) {
            throw new IllegalArgumentException(
                    "Name the server to test, as in: mcp-conformance run -- node server.js, or with --url or --config");
        }
        return url == null ? CommandTarget.of(command) : HttpTarget.of(url);
    }

    private Target configured(Path file) {
        if (url != null || !command.isEmpty()) {
            throw new IllegalArgumentException("--config names the server, so give no --url and no command with it.");
        }
        List<String> headerNames = headers.stream()
                .map(header -> HeaderArgument.parse(header).name())
                .toList();
        ConfiguredServer server = ConfigFile.read(
                        file,
                        new Surroundings(Path.of("").toAbsolutePath(), inherited, addedEnvironment(), headerNames))
                .server(serverName);
        // A running server inherits nothing, but --env may still supply the variables of its entry.
        ServerArguments rest = server.target() instanceof HttpTarget ? withoutVariables(server.variables()) : this;
        return new ConfiguredTarget(rest.withFlags(server.target()), server.entry());
    }

    private ServerArguments withoutVariables(Set<String> names) {
        List<String> others = environment.stream()
                .filter(assignment -> !names.contains(assignment.split("=", 2)[0]))
                .toList();
        return new ServerArguments(command, url, headers, login, config, serverName, others, directory, inherited);
    }

    private HttpTarget withHeadersAndCommand(HttpTarget server) {
        HttpTarget target = server.loggingIn(none -> login);
        for (HeaderArgument header : headers.stream().map(HeaderArgument::parse).toList()) {
            if (!header.isRedundant()) {
                target = target.withHeader(header.name(), header.expanded(inherited));
            }
        }
        if (command.isEmpty() && (directory != null || !environment.isEmpty())) {
            throw new IllegalArgumentException(
                    "--env and --cwd are for a server that the kit starts. Give its command after --.");
        }
        return command.isEmpty() ? target : target.startedBy(withEnvironmentAndDirectory(CommandTarget.of(command)));
    }

    private CommandTarget withEnvironmentAndDirectory(CommandTarget server) {
        CommandTarget target = server;
        for (Map.Entry<String, String> variable : addedEnvironment().entrySet()) {
            target = target.withEnvironment(variable.getKey(), variable.getValue());
        }
        return directory == null ? target : target.withDirectory(directory);
    }

    private Map<String, String> addedEnvironment() {
        Map<String, String> added = new LinkedHashMap<>();
        for (String assignment : environment) {
            String[] parts = assignment.split("=", 2);
            if (parts.length < 2) {
                throw new IllegalArgumentException("--env takes NAME=VALUE. The server inherits all other variables.");
            }
            added.put(parts[0], parts[1]);
        }
        return added;
    }
}
