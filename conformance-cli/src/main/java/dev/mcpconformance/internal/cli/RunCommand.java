package dev.mcpconformance.internal.cli;

import dev.mcpconformance.internal.run.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** {@code run}: its options, which name a server and say how to test it. */
final class RunCommand implements Callable<Integer> {
    static final String NAME = "run";

    private final CommandSpec spec = CommandSpec.wrapWithoutInspection(this).name(NAME);

    private RunCommand() {}

    static CommandSpec spec() {
        CommandSpec run = new RunCommand()
                .spec
                .addOption(
                        option(
                                "--url",
                                String.class,
                                "URL",
                                "A server over HTTP. With a COMMAND, the kit starts it, and a free port replaces {port} in both. {issuer} in the COMMAND or in --env is the URL of a token issuer that the kit runs."))
                .addOption(option(
                        HeaderArgument.FLAG,
                        List.class,
                        "'K: V'",
                        "A header for every HTTP request. $${NAME} in it is an environment variable. Repeatable."))
                .addOption(
                        option(
                                "--config",
                                Path.class,
                                "FILE",
                                "Take the server from the config file of Claude, Codex, Cursor, Gemini CLI, VS Code, Windsurf or Zed."))
                .addOption(option("--server", String.class, "NAME", "Which of its servers, if it has several."))
                .addOption(option(
                        "--env", List.class, "K=V", "Add to the environment that the server inherits. Repeatable."))
                .addOption(option("--cwd", Path.class, "DIR", "The server's working directory."))
                .addPositional(PositionalParamSpec.builder()
                        .type(List.class)
                        .index("0..*")
                        .arity("0..*")
                        .paramLabel("COMMAND")
                        .description("The program that serves, and its arguments.")
                        .build());
        LoginArguments.addTo(run);
        run.usageMessage()
                .description("Test a server.")
                .customSynopsis(
                        "mcp-conformance run [OPTIONS] -- COMMAND [ARG...]",
                        "       mcp-conformance run [OPTIONS] --url URL [-- COMMAND [ARG...]]",
                        "       mcp-conformance run [OPTIONS] --config FILE [--server NAME]")
                .footer(
                        "%nExit status: 0 nothing failed, 1 a check failed, 2 wrong usage or the run could not be made.",
                        "%nExamples:",
                        "  mcp-conformance run -- node server.js",
                        "  mcp-conformance run --url https://example.com/mcp --header 'Authorization: Bearer $${TOKEN}'",
                        "  mcp-conformance run --url 'http://127.0.0.1:{port}/mcp' -- node server.js --port {port}",
                        "  mcp-conformance run --url https://example.com/mcp --authorization-server https://auth.example.com --login",
                        "  mcp-conformance run --config .vscode/mcp.json --server weather",
                        "  mcp-conformance run --baseline mcp-baseline.txt --html report.html -- node server.js",
                        "  mcp-conformance run --write-calls mcp-calls.jsonc -- python server.py",
                        "  mcp-conformance run --calls mcp-calls.jsonc --junit-xml report.xml -- python server.py");
        return new RunOptions().transform(run);
    }

    static OptionSpec option(String name, Class<?> type, String label, String description) {
        return OptionSpec.builder(name)
                .type(type)
                .arity("1")
                .paramLabel(label)
                .description(description)
                .build();
    }

    @Override
    public Integer call() {
        ParseResult given = spec.commandLine().getParseResult();
        List<String> command = given.matchedPositionalValue(0, List.of());
        Settings settings = RunOptions.settings(
                spec,
                command.isEmpty()
                        ? List.of()
                        : Stream.concat(Stream.of("--"), RunOptions.disclosure(spec).command(command).stream())
                                .toList());
        ServerArguments server = new ServerArguments(
                command,
                given.matchedOptionValue("--url", null),
                given.matchedOptionValue(HeaderArgument.FLAG, List.of()),
                LoginArguments.parse(given, Main.terminal(spec).environment()),
                given.matchedOptionValue("--config", null),
                given.matchedOptionValue("--server", null),
                given.matchedOptionValue("--env", List.of()),
                given.matchedOptionValue("--cwd", null),
                Main.terminal(spec).environment());
        return Launch.run(server.target(), settings, spec);
    }
}
