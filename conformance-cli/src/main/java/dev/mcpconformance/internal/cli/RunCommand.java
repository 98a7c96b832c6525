package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.config.ConfigFile;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = "Test a server.",
        customSynopsis = {
            "mcp-conformance run [OPTIONS] -- COMMAND [ARG...]",
            "       mcp-conformance run [OPTIONS] --url URL [-- COMMAND [ARG...]]",
            "       mcp-conformance run [OPTIONS] --config FILE [--server NAME]"
        },
        modelTransformer = RunOptions.class,
        footer = {
            "%nExit status: 0 nothing failed, 1 a check failed, 2 wrong usage or the run could not be made.",
            "%nExamples:",
            "  mcp-conformance run -- node server.js",
            "  mcp-conformance run --url https://example.com/mcp --header 'Authorization: Bearer $${TOKEN}'",
            "  mcp-conformance run --url 'http://127.0.0.1:{port}/mcp' -- node server.js --port {port}",
            "  mcp-conformance run --config .vscode/mcp.json --server weather",
            "  mcp-conformance run --baseline mcp-baseline.txt --html report.html -- node server.js",
            "  mcp-conformance run --junit-xml report.xml --tool 'search={\"query\":\"x\"}' -- python server.py"
        })
final class RunCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "A server over HTTP. With a COMMAND, the kit starts it, and a free port replaces {port} in both.")
    private @Nullable String url;

    @Option(
            names = HeaderArgument.FLAG,
            paramLabel = "'K: V'",
            description = "A header for every HTTP request. $${NAME} in it is an environment variable. Repeatable.")
    private List<String> headers = new ArrayList<>();

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Take the server from the config file of Claude, Cursor or VS Code.")
    private @Nullable Path config;

    @Option(names = "--server", paramLabel = "NAME", description = "Which of its servers, if it has several.")
    private @Nullable String serverName;

    @Option(
            names = "--env",
            paramLabel = "K=V",
            description = "Add to the environment that the server inherits. Repeatable.")
    private List<String> environment = new ArrayList<>();

    @Option(names = "--cwd", paramLabel = "DIR", description = "The server's working directory.")
    private @Nullable Path directory;

    @Parameters(paramLabel = "COMMAND", description = "The program that serves, and its arguments.")
    private List<String> command = new ArrayList<>();

    @Override
    public Integer call() {
        CommandSpec self = requireNonNull(spec);
        Settings settings = RunOptions.settings(
                self,
                command.isEmpty()
                        ? List.of()
                        : Stream.concat(Stream.of("--"), command.stream()).toList());
        return Launch.run(target(), settings, self);
    }

    private Target target() {
        Target server = config == null ? typed() : configured(config);
        if (server instanceof HttpTarget http) {
            return withFlags(http);
        }
        if (!headers.isEmpty()) {
            throw new IllegalArgumentException(
                    "--header needs --url. A server over stdio takes its credentials from --env.");
        }
        return withFlags((CommandTarget) server);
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
        Map<String, String> variables = new HashMap<>(inherited());
        variables.putAll(addedEnvironment());
        List<String> overridden = new ArrayList<>(addedEnvironment().keySet());
        headers.forEach(header -> overridden.add(HeaderArgument.parse(header).name()));
        return ConfigFile.read(file).server(serverName, variables).target(overridden);
    }

    private HttpTarget withFlags(HttpTarget server) {
        HttpTarget target = server;
        for (HeaderArgument header : headers.stream().map(HeaderArgument::parse).toList()) {
            target = target.withHeader(header.name(), header.expanded(inherited()));
        }
        if (command.isEmpty() && (directory != null || !environment.isEmpty())) {
            throw new IllegalArgumentException(
                    "--env and --cwd are for a server that the kit starts. Give its command after --.");
        }
        return command.isEmpty() ? target : target.startedBy(withFlags(CommandTarget.of(command)));
    }

    private CommandTarget withFlags(CommandTarget server) {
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

    private Map<String, String> inherited() {
        return Main.terminal(requireNonNull(spec)).environment();
    }
}
