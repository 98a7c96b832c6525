package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.run.Option;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.trace.Trace;
import dev.mcpconformance.internal.transport.CommandTarget;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "trace",
        description = "Stand between a real client and its server, and record the traffic for 'audit'.",
        customSynopsis = {
            "mcp-conformance trace --out FILE [OPTIONS] -- COMMAND [ARG...]",
            "       mcp-conformance trace --out FILE [OPTIONS] --url URL --listen PORT"
        },
        footer = {
            "%nWith a command, put this line into the client's configuration in place of the server's. The exit status is the server's.",
            "With a URL, point the client at the proxy, and end it with Ctrl-C.",
            "%nExamples:",
            "  mcp-conformance trace --out calls.jsonl -- node server.js",
            "  mcp-conformance trace --out calls.jsonl --url https://example.com/mcp --listen 8700"
        })
final class TraceCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @CommandLine.Option(
            names = "--out",
            paramLabel = "FILE",
            required = true,
            description = "The recording. If the file exists, a number is added to the name.")
    private @Nullable Path out;

    @CommandLine.Option(names = "--url", paramLabel = "URL", description = "The server, for a reverse proxy.")
    private @Nullable String url;

    @CommandLine.Option(
            names = "--listen",
            paramLabel = "PORT",
            description = "The proxy's port on 127.0.0.1. 0 takes a free one.")
    private @Nullable Integer port;

    @CommandLine.Option(
            names = "--log",
            paramLabel = "FILE",
            description = "Append the line for each exchange to this file. Default: stderr.")
    private @Nullable Path log;

    @CommandLine.Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Mark a request as overdue after this long without progress. Default: 10s.")
    private String timeout = "10s";

    @CommandLine.Option(
            names = "--max-message",
            paramLabel = "SIZE",
            description = "The largest message to record. A larger one still passes. Default: 32MiB.")
    private String maxMessage = "32MiB";

    @Parameters(paramLabel = "COMMAND", description = "The program that serves over stdio, and its arguments.")
    private List<String> command = new ArrayList<>();

    @Override
    public Integer call() throws InterruptedException {
        if (command.isEmpty() == (url == null)) {
            throw new IllegalArgumentException(
                    "Name the server by either a command or --url, as in: mcp-conformance trace --out calls.jsonl -- node server.js");
        }
        if ((url == null) != (port == null) || (port != null && (port < 0 || port > 0xFFFF))) {
            throw new IllegalArgumentException("--url and --listen go together, and the port is from 0 to 65535.");
        }
        Settings.Builder settings = new Settings.Builder();
        Option.TIMEOUT.set(settings, timeout);
        Option.MAX_MESSAGE.set(settings, maxMessage);
        Trace trace = new Trace(
                requireNonNull(out),
                Optional.ofNullable(log),
                requireNonNull(spec).commandLine().getErr(),
                settings.build().limits());
        return url == null
                ? trace.tap(CommandTarget.of(command))
                : trace.proxy(HttpTarget.of(url), requireNonNull(port));
    }
}
