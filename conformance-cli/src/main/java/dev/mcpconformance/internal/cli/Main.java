package dev.mcpconformance.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.spec.Kit;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The command line's entry point. */
@Command(
        name = Kit.NAME,
        description = "Finds wire-level faults in any Model Context Protocol server.",
        scope = CommandLine.ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 110,
        versionProvider = Main.Version.class,
        subcommands = {
            RunCommand.class,
            DemoCommand.class,
            TraceCommand.class,
            AuditCommand.class,
            ListCommand.class,
            ExplainCommand.class,
            CompletionCommand.class
        })
public final class Main {
    static final int WRONG_USAGE = 2;

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {Kit.NAME + " " + Kit.VERSION};
        }
    }

    private final Terminal terminal;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    static Terminal terminal(CommandSpec command) {
        return ((Main) command.root().userObject()).terminal;
    }

    public static void main(String[] args) {
        System.exit(execute(Terminal.of(utf8(FileDescriptor.out), utf8(FileDescriptor.err)), args));
    }

    static int execute(Terminal terminal, String... args) {
        PrintWriter out = terminal.out();
        PrintWriter err = terminal.err();
        CommandLine line = new CommandLine(new Main(terminal))
                .setOut(out)
                .setErr(err)
                // A server's command may have an argument such as @scope/package.
                .setExpandAtFiles(false)
                .setStopAtPositional(true)
                .setParameterExceptionHandler(new Refusals(err))
                .setExecutionExceptionHandler(new Refusals(err));
        // Options may follow the name of a recording.
        requireNonNull(line.getSubcommands().get("audit")).setStopAtPositional(false);
        // In the annotation, every command would inherit this.
        line.getCommandSpec()
                .usageMessage()
                .footer(
                        "%nExamples:",
                        "  mcp-conformance demo --fault digits-coerced",
                        "  mcp-conformance run --html report.html -- node server.js",
                        "  mcp-conformance run --config .vscode/mcp.json",
                        "  mcp-conformance run --help");
        if (args.length == 0) {
            line.usage(err);
            return WRONG_USAGE;
        }
        int status = line.execute(args);
        out.flush();
        return status;
    }

    private static PrintWriter utf8(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
    }
}
