package dev.mcpconformance.internal.report;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Musts;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

    /** From advice to errors, each in full and followed by a blank line. */
    public static String problems(RunResult run) {
        return Stream.of(Urgency.ADVICE, Urgency.KNOWN, Urgency.WARN, Urgency.FAIL, Urgency.ERROR)
                .flatMap(urgency -> urgency.in(run).stream())
                .map(result -> ResultText.of(result) + "\n\n")
                .collect(Collectors.joining());
    }

    public static String summary(RunResult run) {
        return Stream.of(
                        ToolTable.lines(run.tools(), ToolTable.SHORT),
                        List.of(server(run)),
                        advice(run.results()).stream().toList(),
                        coverage(run),
                        List.of(totals(run), lastLine(run)))
                .flatMap(List::stream)
                .collect(Collectors.joining("\n", "", "\n"));
    }

    public static String server(RunResult run) {
        RunResult.Server server = run.server();
        String revisions =
                server.revisions().stream().map(revision -> ", " + revision).collect(Collectors.joining());
        return SafeText.of("Server: " + serverName(run) + " (" + server.transport() + revisions + ")");
    }

    /** One line that names the checks which give advice. It holds none of the server's text. */
    public static Optional<String> advice(List<Result> results) {
        return Optional.of(Urgency.ADVICE.among(results))
                .filter(advice -> !advice.isEmpty())
                .map(advice -> advice.stream()
                        .map(result -> result.check().id())
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining(", ", "Advice: ", "")));
    }

    /** How far the run got, and what would take it further. */
    public static List<String> coverage(RunResult run) {
        List<String> lines = new ArrayList<>();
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
        return counts(run.results(), Set.of(Urgency.FAIL, Urgency.PASS));
    }

    static String counts(List<Result> results, Set<Urgency> evenIfNone) {
        StringJoiner counts = new StringJoiner(", ");
        for (Urgency urgency : Urgency.values()) {
            int count = urgency.among(results).size();
            if (count > 0 || evenIfNone.contains(urgency)) {
                counts.add(urgency.counted(count));
            }
        }
        return counts.toString();
    }
}
