package dev.mcpconformance.internal.report;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The order in which people should read results. */
public final class Urgency {
    static final List<Verdict> VERDICTS =
            List.of(Verdict.ERROR, Verdict.FAIL, Verdict.WARN, Verdict.KNOWN, Verdict.PASS, Verdict.SKIP);
    static final Comparator<Result> MOST_FIRST = Comparator.comparing(result -> VERDICTS.indexOf(result.verdict()));

    private Urgency() {}

    /** Errors, failures and then warnings, with one result for a fault that several revisions have. */
    public static List<Result> toFix(RunResult run) {
        Map<String, Result> byLabel = new LinkedHashMap<>();
        run.results().stream()
                .filter(Urgency::needsAFix)
                .sorted(MOST_FIRST)
                .forEach(result -> byLabel.putIfAbsent(result.label(), result));
        return List.copyOf(byLabel.values());
    }

    static boolean needsAFix(Result result) {
        return result.isProblem() && result.verdict() != Verdict.KNOWN;
    }
}
