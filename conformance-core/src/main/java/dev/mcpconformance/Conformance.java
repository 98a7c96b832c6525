package dev.mcpconformance;

import dev.mcpconformance.internal.api.Facades;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.run.Runner;
import dev.mcpconformance.internal.run.Settings;

/** Runs the kit without JUnit. */
public final class Conformance {
    private Conformance() {}

    /**
     * Tests the server, and writes the reports that the options name. A server that cannot be started gives a result with
     * {@link Verdict#ERROR}, not an exception.
     *
     * @throws java.io.UncheckedIOException if a report cannot be written
     * @throws IllegalArgumentException if the baseline is missing or malformed
     */
    public static RunResults run(ServerUnderTest server, ConformanceOptions options) {
        Settings settings = Facades.settings(options).build();
        RunResult run = Runner.run(Facades.behind(server), settings);
        settings.reports().forEach(report -> report.write(run));
        return new RunResults(run);
    }
}
