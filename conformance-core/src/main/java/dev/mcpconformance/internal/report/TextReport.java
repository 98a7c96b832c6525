package dev.mcpconformance.internal.report;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run as plain text, with what matters most at the end. */
public final class TextReport {
    private TextReport() {}

    public static String full(RunResult run) {
        String calm = run.results().stream()
                .filter(result -> !result.isProblem())
                .map(result -> ResultText.of(result) + "\n")
                .collect(Collectors.joining());
        return calm + (calm.isEmpty() ? "" : "\n") + problems(run) + summary(run);
    }

    /** Warnings, then failures, then errors, each followed by a blank line. */
    public static String problems(RunResult run) {
        return Stream.of(Verdict.KNOWN, Verdict.WARN, Verdict.FAIL, Verdict.ERROR)
                .flatMap(verdict -> run.results().stream().filter(result -> result.verdict() == verdict))
                .map(result -> ResultText.of(result) + "\n\n")
                .collect(Collectors.joining());
    }

    public static String summary(RunResult run) {
        RunResult.Server server = run.server();
        String name = server.name().isEmpty() ? server.target() : (server.name() + " " + server.version()).strip();
        String revisions =
                server.revisions().stream().map(revision -> ", " + revision).collect(Collectors.joining());
        List<String> lines = new ArrayList<>(List.of("Server: " + name + " (" + server.transport() + revisions + ")"));
        run.notes().forEach(note -> lines.add("Note: " + note));
        lines.add(headline(run) + ": " + counts(run) + " in " + Durations.format(run.time()) + ". Seed " + run.seed()
                + ".");
        return lines.stream().map(line -> SafeText.of(line) + "\n").collect(Collectors.joining());
    }

    private static String headline(RunResult run) {
        return switch (run.exitStatus()) {
            case 0 -> "Passed";
            case 1 -> "Failed";
            default -> "Could not finish";
        };
    }

    private static String counts(RunResult run) {
        return Stream.of(Verdict.ERROR, Verdict.FAIL, Verdict.WARN, Verdict.KNOWN, Verdict.PASS, Verdict.SKIP)
                .filter(verdict -> run.count(verdict) > 0 || verdict == Verdict.FAIL || verdict == Verdict.PASS)
                .map(verdict -> run.count(verdict) + " " + noun(verdict, run.count(verdict)))
                .collect(Collectors.joining(", "));
    }

    private static String noun(Verdict verdict, long count) {
        return switch (verdict) {
            case PASS -> "passed";
            case FAIL -> "failed";
            case SKIP -> "skipped";
            case KNOWN -> "known";
            case WARN -> count == 1 ? "warning" : "warnings";
            case ERROR -> count == 1 ? "error" : "errors";
        };
    }
}
