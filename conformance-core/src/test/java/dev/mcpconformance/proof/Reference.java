package dev.mcpconformance.proof;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.Conformance;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.ReferenceServer;
import java.time.Duration;
import java.util.List;

/** Runs the kit on the reference server, in this JVM. */
public final class Reference {
    /** Short enough that a lost reply costs little, and long enough for a loaded machine. */
    public static final ConformanceOptions OPTIONS =
            ConformanceOptions.defaults().timeout(Duration.ofSeconds(3)).startupTimeout(Duration.ofSeconds(12));

    private Reference() {}

    public static ServerUnderTest server(String... arguments) {
        return ServerUnderTest.streams(ReferenceServer.of(arguments)::serve);
    }

    public static RunResults run(ConformanceOptions options, String... arguments) {
        return Conformance.run(server(arguments), options);
    }

    /** Warnings, failures and errors. */
    public static List<CheckResult> problems(RunResults run) {
        return run.results().stream()
                .filter(result -> result.verdict() != Verdict.PASS && result.verdict() != Verdict.SKIP)
                .toList();
    }

    public static CheckResult result(RunResults run, String check) {
        return run.results().stream()
                .filter(result -> result.check().equals(check))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No result for " + check + " in:\n" + run));
    }
}
