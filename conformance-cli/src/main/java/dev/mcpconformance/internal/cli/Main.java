package dev.mcpconformance.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.transport.NativeText;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ScopeType;

/** The command line's entry point. */
public final class Main {
    static final int WRONG_USAGE = 2;

    private final Terminal terminal;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    static Terminal terminal(CommandSpec command) {
        return ((Main) command.root().userObject()).terminal;
    }

    public static void main(String[] args) {
        // No option has such a type, and each converter loads classes.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        if (isRun(args)) {
            // The checks and rules load while the arguments are read and the server starts.
            Daemons.start("warm-up", Catalogue::selectable);
        }
        System.exit(execute(Terminal.of(utf8(FileDescriptor.out), utf8(FileDescriptor.err)), args));
    }

    static int execute(Terminal terminal, String... args) {
        PrintWriter out = terminal.out();
        PrintWriter err = terminal.err();
        Refusals refusals = new Refusals(terminal, List.of(args));
        CommandLine line = commands(terminal, args)
                .setOut(out)
                .setErr(err)
                // A server's command may have an argument such as @scope/package.
                .setExpandAtFiles(false)
                .setStopAtPositional(true)
                .setParameterExceptionHandler(refusals)
                .setExecutionExceptionHandler(refusals);
        // Options may follow the name of a recording.
        Optional.ofNullable(line.getSubcommands().get("audit")).ifPresent(audit -> audit.setStopAtPositional(false));
        if (args.length == 0) {
            line.usage(err);
            return WRONG_USAGE;
        }
        try {
            for (int at = 0; at < args.length; at++) {
                NativeText.requireRead(args[at], "Argument " + (at + 1));
            }
        } catch (IllegalArgumentException e) {
            return refusals.refuse(String.valueOf(e.getMessage()));
        }
        int status = line.execute(args);
        out.flush();
        return status;
    }

    /** Annotations take a tenth of a second to read, so {@code run} has none, and starts without the other commands. */
    private static CommandLine commands(Terminal terminal, String... args) {
        CommandSpec root = CommandSpec.wrapWithoutInspection(new Main(terminal))
                .name(Kit.NAME)
                .version(Kit.NAME + " " + Kit.VERSION)
                .scopeType(ScopeType.INHERIT)
                .addOption(everywhere("Show this help message and exit.", "-h", "--help")
                        .usageHelp(true)
                        .build())
                .addOption(everywhere("Print version information and exit.", "-V", "--version")
                        .versionHelp(true)
                        .build());
        root.usageMessage().sortOptions(false).abbreviateSynopsis(true).width(110);
        CommandLine line = new CommandLine(root).addSubcommand(RunCommand.NAME, RunCommand.spec());
        if (!isRun(args)) {
            Stream.of(
                            DemoCommand.class,
                            TraceCommand.class,
                            AuditCommand.class,
                            ListCommand.class,
                            ExplainCommand.class,
                            CompletionCommand.class)
                    .forEach(command -> line.addSubcommand(new CommandLine(command)));
        }
        // Set last, so that no command inherits these.
        root.usageMessage()
                .description("Finds wire-level faults in any Model Context Protocol server.")
                .footer(
                        "%nExamples:",
                        "  mcp-conformance demo --fault digits-coerced",
                        "  mcp-conformance run --html report.html -- node server.js",
                        "  mcp-conformance run --config .vscode/mcp.json",
                        "  mcp-conformance run --help");
        return line;
    }

    private static boolean isRun(String... args) {
        return args.length > 0 && args[0].equals(RunCommand.NAME);
    }

    private static OptionSpec.Builder everywhere(String description, String... names) {
        return OptionSpec.builder(names).description(description).scopeType(ScopeType.INHERIT);
    }

    private static PrintWriter utf8(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
    }
}
