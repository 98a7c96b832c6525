package dev.mcpconformance.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.spec.Kit;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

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
        subcommands = {RunCommand.class, DemoCommand.class, ListCommand.class, ExplainCommand.class})
public final class Main {
    static final int WRONG_USAGE = 2;

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {Kit.NAME + " " + Kit.VERSION};
        }
    }

    private Main() {}

    public static void main(String[] args) {
        System.exit(execute(utf8(FileDescriptor.out), utf8(FileDescriptor.err), args));
    }

    static int execute(PrintWriter out, PrintWriter err, String... args) {
        CommandLine line = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                // A server's command may have an argument such as @scope/package.
                .setExpandAtFiles(false)
                .setStopAtPositional(true)
                .setParameterExceptionHandler((e, given) -> refuse(err, usageMessage(e)))
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    if (e instanceof IllegalArgumentException || e instanceof UncheckedIOException) {
                        return refuse(err, String.valueOf(e.getMessage()));
                    }
                    e.printStackTrace(err);
                    return refuse(err, "This is a defect of the kit, not of the server. Please report it.");
                });
        if (args.length == 0) {
            line.usage(err);
            return WRONG_USAGE;
        }
        int status = line.execute(args);
        out.flush();
        return status;
    }

    private static String usageMessage(CommandLine.ParameterException e) {
        String help = " See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.";
        if (e instanceof CommandLine.UnmatchedArgumentException unknown
                && !unknown.getUnmatched().isEmpty()) {
            String kind = unknown.isUnknownOption() ? "option" : "argument";
            return "Unknown " + kind + " '" + unknown.getUnmatched().get(0).split("=", 2)[0] + "'." + help;
        }
        return e.getMessage() + "." + help;
    }

    private static int refuse(PrintWriter err, String message) {
        err.println(Kit.NAME + ": " + SafeText.of(message));
        return WRONG_USAGE;
    }

    private static PrintWriter utf8(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
    }
}
