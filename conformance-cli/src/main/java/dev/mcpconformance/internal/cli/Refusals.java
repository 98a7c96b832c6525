package dev.mcpconformance.internal.cli;

import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.Kit;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import picocli.CommandLine;

/** Gives bad input one line and no stack trace. It is no lambda, because JDK 17 cannot archive one of a picocli type. */
record Refusals(Terminal terminal, List<String> arguments)
        implements CommandLine.IParameterExceptionHandler, CommandLine.IExecutionExceptionHandler {
    @Override
    public int handleParseException(CommandLine.ParameterException e, String[] args) {
        String help = " See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.";
        if (e instanceof CommandLine.UnmatchedArgumentException unknown
                && !unknown.getUnmatched().isEmpty()) {
            String kind = unknown.isUnknownOption() ? "option" : "argument";
            return refuse("Unknown " + kind + " '"
                    + secrets().mask(unknown.getUnmatched().get(0)).split("=", 2)[0] + "'." + help);
        }
        return refuse(secrets().mask(String.valueOf(e.getMessage())) + "." + help);
    }

    @Override
    public int handleExecutionException(Exception e, CommandLine command, CommandLine.ParseResult parsed) {
        if (e instanceof IllegalArgumentException || e instanceof UncheckedIOException) {
            return refuse(secrets().maskKnown(String.valueOf(e.getMessage())));
        }
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        terminal.err().print(secrets().mask(trace.toString()));
        return refuse("This is a defect of the kit, not of the server. Please report it.");
    }

    private Secrets secrets() {
        return Secrets.of(terminal.environment(), arguments);
    }

    int refuse(String message) {
        terminal.err().println(Kit.NAME + ": " + SafeText.of(message));
        return Main.WRONG_USAGE;
    }
}
