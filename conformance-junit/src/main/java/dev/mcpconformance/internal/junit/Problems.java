package dev.mcpconformance.internal.junit;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.report.TextReport;
import dev.mcpconformance.internal.result.Result;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.opentest4j.AssertionFailedError;

/** Turns the problems of a user's own test into its outcome. */
public final class Problems {
    private Problems() {}

    /** Prints warnings and known failures, names the advice, and throws the rest. */
    public static void raise(List<Result> problems) {
        Map<Boolean, List<Result>> byFailing = problems.stream()
                .collect(Collectors.partitioningBy(
                        problem -> problem.verdict() == Verdict.FAIL || problem.verdict() == Verdict.ERROR));
        byFailing.getOrDefault(false, List.of()).stream()
                .filter(problem -> !problem.isAdvice())
                .forEach(problem -> System.out.println(ResultText.of(problem)));
        TextReport.advice(problems).ifPresent(System.out::println);
        List<Result> failing = byFailing.getOrDefault(true, List.of());
        String text = failing.stream().map(ResultText::of).collect(Collectors.joining("\n\n"));
        if (failing.stream().anyMatch(problem -> problem.verdict() == Verdict.ERROR)) {
            throw new IllegalStateException(text);
        }
        if (!failing.isEmpty()) {
            throw new AssertionFailedError(text);
        }
    }
}
