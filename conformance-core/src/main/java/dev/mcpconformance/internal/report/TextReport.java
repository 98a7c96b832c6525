package dev.mcpconformance.internal.report;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Musts;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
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
        return Stream.of(
                        ToolTable.lines(run.tools(), ToolTable.SHORT),
                        context(run),
                        List.of(totals(run), lastLine(run)))
                .flatMap(List::stream)
                .collect(Collectors.joining("\n", "", "\n"));
    }

    /** The server, and the notes on coverage. */
    public static List<String> context(RunResult run) {
        RunResult.Server server = run.server();
        String revisions =
                server.revisions().stream().map(revision -> ", " + revision).collect(Collectors.joining());
        List<String> lines =
                new ArrayList<>(List.of("Server: " + serverName(run) + " (" + server.transport() + revisions + ")"));
        run.notes().forEach(note -> lines.add("Note: " + note));
        run.tools().next().ifPresent(step -> lines.add("Next: " + step));
        Musts musts = Musts.of(run);
        if (musts.applicable() > 0) {
            lines.add("MUSTs: " + musts.applicable() + " apply, " + musts.judged() + " judged, " + musts.skipped()
                    + " skipped, " + musts.broken() + " broken"
                    + (musts.onlyWarned() > 0 ? " (" + musts.onlyWarned() + " only with a warning)." : "."));
        }
        return lines.stream().map(SafeText::of).toList();
    }

    public static String totals(RunResult run) {
        return "Results: " + counts(run) + " in " + Durations.format(run.time()) + "." + run.seedNote();
    }

    /** The verdict with its reach. It holds none of the server's text. */
    public static String lastLine(RunResult run) {
        long judged = run.results().size() - run.count(Verdict.SKIP) - run.count(Verdict.ERROR);
        return headline(run) + ": " + (run.exitStatus() == 1 ? run.count(Verdict.FAIL) + " of " : "") + judged
                + (judged == 1 ? " check, " : " checks, ") + toolsCalled(run) + ".";
    }

    static String toolsCalled(RunResult run) {
        return run.tools().called() + " of " + run.tools().tools().size() + " tools called";
    }

    static String serverName(RunResult run) {
        RunResult.Server server = run.server();
        return server.name().isEmpty() ? server.target() : (server.name() + " " + server.version()).strip();
    }

    static String headline(RunResult run) {
        return switch (run.exitStatus()) {
            case 0 -> "Passed";
            case 1 -> "Failed";
            default -> "Could not finish";
        };
    }

    static String counts(RunResult run) {
        return counts(run.results(), Set.of(Verdict.FAIL, Verdict.PASS));
    }

    static String counts(List<Result> results, Set<Verdict> evenIfNone) {
        StringJoiner counts = new StringJoiner(", ");
        for (Verdict verdict : Urgency.VERDICTS) {
            long count = results.stream()
                    .filter(result -> result.verdict() == verdict)
                    .count();
            if (count > 0 || evenIfNone.contains(verdict)) {
                counts.add(count + " " + noun(verdict, count));
            }
        }
        return counts.toString();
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
