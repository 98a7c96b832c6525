package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.junit.DynamicTests;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.run.Runner;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.transport.Target;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import picocli.CommandLine.Model.CommandSpec;

/** Runs the kit, puts its dynamic tests through the JUnit Platform launcher, and writes the reports. */
final class Launch {
    /** JUnit makes the test class itself, on the thread that launches it. */
    private static final ThreadLocal<RunResult> LAUNCHED = new ThreadLocal<>();

    /** The same tests that {@code McpConformanceTest} has. */
    static final class Tests {
        @TestFactory
        List<DynamicTest> conformance() {
            return DynamicTests.of(requireNonNull(LAUNCHED.get()), printedWithTheReport -> {});
        }
    }

    private Launch() {}

    /** Returns the exit status. */
    static int run(Target target, Settings settings, CommandSpec command) {
        RunResult run;
        try (ConsoleProgress progress = new ConsoleProgress(Main.terminal(command), RunOptions.isVerbose(command))) {
            run = Runner.run(target, settings, progress);
        }
        if (run.server().revisions().isEmpty()
                && run.results().size() == 1
                && run.results().get(0).evidence().isEmpty()) {
            // With no frames to show, a server that cannot be started is wrong usage. Its reports are still written.
            settings.reports().forEach(report -> report.write(run));
            new GitHubActions(Main.terminal(command)).report(run);
            throw new IllegalArgumentException(run.results().get(0).text());
        }
        return finish(run, settings, command);
    }

    /** Shows a run that the baseline has judged, writes its reports, and returns the exit status. */
    static int finish(RunResult run, Settings settings, CommandSpec command) {
        Terminal terminal = Main.terminal(command);
        new GitHubActions(terminal).report(run);
        new ConsoleReport(terminal, RunOptions.isVerbose(command)).print(run);
        terminal.out().flush();
        settings.reports().forEach(report -> report.write(run));
        return exitStatus(launch(run));
    }

    private static TestExecutionSummary launch(RunResult run) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LAUNCHED.set(run);
        try {
            LauncherFactory.create(LauncherConfig.builder()
                            .enableLauncherSessionListenerAutoRegistration(false)
                            .enableLauncherDiscoveryListenerAutoRegistration(false)
                            .enablePostDiscoveryFilterAutoRegistration(false)
                            .enableTestExecutionListenerAutoRegistration(false)
                            .build())
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(Tests.class))
                                    .enableImplicitConfigurationParameters(false)
                                    .build(),
                            listener);
        } finally {
            LAUNCHED.remove();
        }
        return listener.getSummary();
    }

    private static int exitStatus(TestExecutionSummary tests) {
        if (tests.getTestsFoundCount() == 0
                || tests.getFailures().stream()
                        .anyMatch(failure -> !(failure.getException() instanceof AssertionError))) {
            return 2;
        }
        return tests.getFailures().isEmpty() ? 0 : 1;
    }
}
