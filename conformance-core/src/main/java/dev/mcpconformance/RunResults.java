package dev.mcpconformance;

import dev.mcpconformance.internal.report.TextReport;
import dev.mcpconformance.internal.result.RunResult;
import java.util.List;

/** Everything that a run found. */
public final class RunResults {
    private final RunResult run;

    RunResults(RunResult run) {
        this.run = run;
    }

    /** One result for each check and revision, or one for each subject where a check has several. */
    public List<CheckResult> results() {
        return run.results().stream().map(CheckResult::new).toList();
    }

    /** Whether there is neither a failure nor an error. */
    public boolean passed() {
        return run.exitStatus() == 0;
    }

    /** Repeats this run when given to {@link ConformanceOptions#seed}. */
    public long seed() {
        return run.seed();
    }

    /** The warnings, failures and errors, and the summary, for people to read. */
    @Override
    public String toString() {
        return TextReport.problems(run) + TextReport.summary(run);
    }
}
