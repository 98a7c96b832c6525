package dev.mcpconformance;

import dev.mcpconformance.internal.api.Facades;
import dev.mcpconformance.internal.engine.Runner;
import dev.mcpconformance.internal.run.Reports;
import dev.mcpconformance.internal.run.Settings;

/** Runs the kit without JUnit. */
public final class Conformance {
    private Conformance() {}

    /**
     * Tests the server, and writes the reports that the options name. A server that cannot be started gives a result with
     * {@link Verdict#ERROR}, not an exception, and so does an output that fails once the run has begun.
     *
     * @throws java.io.UncheckedIOException if it is plain before the run that an output cannot be written
     * @throws IllegalArgumentException if the baseline or the calls file is missing or malformed, or an output would replace an input
     */
    public static RunResults run(ServerUnderTest server, ConformanceOptions options) {
        Settings settings = Facades.settings(options).build();
        return new RunResults(Reports.writeAndJudge(Runner.run(Facades.behind(server), settings), settings));
    }
}
