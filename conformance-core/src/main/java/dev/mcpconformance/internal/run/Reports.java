package dev.mcpconformance.internal.run;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.ReportFile;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes a run's reports, so that one which cannot be written costs no other. */
public final class Reports {
    private Reports() {}

    /** Returns a sentence for each report that could not be written. */
    public static List<String> write(RunResult run, Settings settings) {
        List<String> failures = new ArrayList<>();
        for (ReportFile report : settings.reports()) {
            try {
                report.write(run);
            } catch (UncheckedIOException e) {
                failures.add(String.valueOf(e.getMessage()));
            }
        }
        return List.copyOf(failures);
    }

    /** Returns the run, with one more error if a report could not be written. */
    public static RunResult writeAndJudge(RunResult run, Settings settings) {
        List<String> failures = write(run, settings);
        return failures.isEmpty() ? run : withFailure(run, String.join(" ", failures));
    }

    public static RunResult withFailure(RunResult run, String failure) {
        Result last = run.results().get(run.results().size() - 1);
        Result error = Result.ofFile(
                Catalogue.REPORTS, last.revision(), last.transport(), Verdict.ERROR, null, failure, List.of());
        return run.with(Stream.concat(run.results().stream(), Stream.of(error)).toList());
    }
}
