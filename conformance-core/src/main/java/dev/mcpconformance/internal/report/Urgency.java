package dev.mcpconformance.internal.report;

import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The verdicts in the order in which people should read them, with advice apart from the other warnings. */
public enum Urgency {
    ERROR,
    FAIL,
    WARN,
    KNOWN,
    ADVICE,
    PASS,
    SKIP;

    static final Comparator<Result> MOST_FIRST = Comparator.comparing(Urgency::of);

    public static Urgency of(Result result) {
        return switch (result.verdict()) {
            case ERROR -> ERROR;
            case FAIL -> FAIL;
            case WARN -> result.isAdvice() ? ADVICE : WARN;
            case KNOWN -> KNOWN;
            case PASS -> PASS;
            case SKIP -> SKIP;
        };
    }

    /** Errors, failures and then warnings, with one result for a fault that several revisions have. */
    public static List<Result> toFix(RunResult run) {
        Map<String, Result> byLabel = new LinkedHashMap<>();
        run.results().stream()
                .filter(result -> of(result).needsAFix())
                .sorted(MOST_FIRST)
                .forEach(result -> byLabel.putIfAbsent(result.label(), result));
        return List.copyOf(byLabel.values());
    }

    public List<Result> in(RunResult run) {
        return among(run.results());
    }

    List<Result> among(List<Result> results) {
        return results.stream().filter(result -> of(result) == this).toList();
    }

    boolean needsAFix() {
        return compareTo(WARN) <= 0;
    }

    /** As in {@code 2 warnings}. */
    String counted(int count) {
        return count + " "
                + switch (this) {
                    case ERROR -> count == 1 ? "error" : "errors";
                    case FAIL -> "failed";
                    case WARN -> count == 1 ? "warning" : "warnings";
                    case KNOWN -> "known";
                    case ADVICE -> "with advice";
                    case PASS -> "passed";
                    case SKIP -> "skipped";
                };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
