package dev.mcpconformance.internal.cli;

import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.run.Runner;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.transport.Target;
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
                settings.reports().forEach(report -> report.write(run));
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

    private static void report(RunResult run, Settings settings, CommandSpec command) {
        Terminal terminal = Main.terminal(command);
        new GitHubActions(terminal).report(run);
        new ConsoleReport(terminal, RunOptions.isVerbose(command)).print(run);
        terminal.out().flush();
        settings.reports().forEach(report -> report.write(run));
    }
}
