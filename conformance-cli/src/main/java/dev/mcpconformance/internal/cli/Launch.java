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
                    new ConsoleProgress(Main.terminal(command), RunOptions.isVerbose(command))) {
                run = Runner.run(target, settings, progress);
            }
            if (run.server().revisions().isEmpty()
                    && run.results().size() == 1
                    && run.results().get(0).evidence().isEmpty()) {
                // With no frames to show, a server that cannot be started is wrong usage. Its reports are still
                // written.
                settings.reports().forEach(report -> report.write(run));
                new GitHubActions(Main.terminal(command)).report(run);
                throw new IllegalArgumentException(run.results().get(0).text());
            }
            report(run, settings, command);
            return platform.exitStatusOf(run);
        }
    }

    /** Shows a run that the baseline has judged, writes its reports, and returns the exit status. */
    static int finish(RunResult run, Settings settings, CommandSpec command) {
        try (PlatformRun platform = new PlatformRun()) {
            report(run, settings, command);
            return platform.exitStatusOf(run);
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
