package dev.mcpconformance.internal.cli;

import dev.mcpconformance.internal.engine.Runner;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.run.Reports;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.transport.Target;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** Runs the kit, shows the results, and writes the reports. */
final class Launch {
    private Launch() {}

    /** Returns the exit status. */
    static int run(Target target, Settings settings, CommandSpec command) {
        try (PlatformRun platform = new PlatformRun()) {
            RunResult run;
            try (ConsoleProgress progress =
                    new ConsoleProgress(Main.terminal(command), RunOptions.isVerbose(command), platform::start)) {
                run = Runner.run(target, settings, progress);
            }
            if (run.neverReachedTheServer()) {
                // That is wrong usage, with no frames to show. The reports are still written.
                writeReports(run, settings, Main.terminal(command));
                new GitHubActions(Main.terminal(command)).report(run);
                throw new IllegalArgumentException(run.results().get(0).text());
            }
            return platform.exitStatusOf(run, () -> report(run, settings, command));
        }
    }

    /** Shows a run that the baseline has judged, writes its reports, and returns the exit status. */
    static int finish(RunResult run, Settings settings, CommandSpec command) {
        try (PlatformRun platform = new PlatformRun()) {
            return platform.exitStatusOf(run, () -> report(run, settings, command));
        }
    }

    /** Returns whether every report was written. */
    private static boolean report(RunResult run, Settings settings, CommandSpec command) {
        Terminal terminal = Main.terminal(command);
        new GitHubActions(terminal).report(run);
        new ConsoleReport(terminal, RunOptions.isVerbose(command)).print(run);
        terminal.out().flush();
        return writeReports(run, settings, terminal);
    }

    private static boolean writeReports(RunResult run, Settings settings, Terminal terminal) {
        List<String> failures = Reports.write(run, settings);
        failures.forEach(failure -> terminal.err().println(Kit.NAME + ": " + SafeText.of(failure)));
        return failures.isEmpty();
    }
}
