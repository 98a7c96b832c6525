package dev.mcpconformance.internal.cli;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.report.TextReport;
import dev.mcpconformance.internal.report.ToolTable;
import dev.mcpconformance.internal.report.Urgency;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run for someone at a terminal, who sees its end first. So a run that passes fits a screen, and failures come last. */
record ConsoleReport(Terminal terminal, boolean verbose) {
    /** Ends a line that only names checks. */
    static final String WHERE_IN_FULL = " (--verbose and --html explain each)";

    /** The lines of a run that passes, with those of its progress. */
    private static final int SCREEN = 30;

    /** Up to this many results get a line each, if there is room. */
    private static final int FEW = 20;

    private static final int FEWEST_LINES_OF_TOOLS = 3;
    private static final int RECALLED = 8;

    void print(RunResult run) {
        List<String> closing = new ArrayList<>(TextReport.coverage(run));
        closing.add(TextReport.totals(run));
        closing.add(terminal.paint(run.exitStatus() == 0 ? Verdict.PASS : Verdict.FAIL, TextReport.lastLine(run)));

        // The progress has a line for each revision, and may have one for a slow start.
        int taken = run.server().revisions().size() + 1 + closing.size();
        Stream.of(
                        verbose
                                ? everything(run)
                                : overview(run, run.exitStatus() == 0 ? SCREEN - taken : Integer.MAX_VALUE),
                        inFull(Urgency.FAIL.in(run)),
                        inFull(Urgency.ERROR.in(run)),
                        paragraph(recall(run)),
                        closing)
                .flatMap(List::stream)
                .forEach(terminal.out()::println);
    }

    private List<String> everything(RunResult run) {
        return Stream.of(
                        paragraph(calmResults(run)),
                        List.of(TextReport.server(run)),
                        paragraph(ToolTable.lines(run.tools(), Integer.MAX_VALUE)),
                        inFull(Urgency.ADVICE.in(run)),
                        inFull(Urgency.KNOWN.in(run)),
                        inFull(Urgency.WARN.in(run)))
                .flatMap(List::stream)
                .toList();
    }

    /** All but the failures. The room goes first to the warnings, then to a list of few results, the tools and the skips. */
    private List<String> overview(RunResult run, int lines) {
        ConsoleSkips skips = new ConsoleSkips(terminal, Urgency.SKIP.in(run));
        List<String> counts = Stream.of(
                        skips.counts(),
                        known(run),
                        TextReport.advice(run.results()).map(advice -> advice + WHERE_IN_FULL))
                .flatMap(Optional::stream)
                .toList();
        int leastOfTable = ToolTable.lines(run.tools(), FEWEST_LINES_OF_TOOLS).size();
        // The server's line and two blank ones take the rest.
        int room = lines - counts.size() - leastOfTable - 3;

        List<String> warnings = new ConsoleWarnings(terminal, Urgency.WARN.in(run)).within(room);
        room -= warnings.size();
        boolean listsEach = run.results().size() <= FEW && run.count(Verdict.PASS) + run.count(Verdict.SKIP) <= room;
        List<String> calm = listsEach ? calmResults(run) : List.of();
        room -= calm.size();
        List<String> table = ToolTable.lines(
                run.tools(),
                FEWEST_LINES_OF_TOOLS + Math.max(0, Math.min(room, ToolTable.SHORT - FEWEST_LINES_OF_TOOLS)));
        room -= table.size() - leastOfTable;

        List<String> listed = listsEach ? calm : skips.toActOn(Math.max(0, room));
        return Stream.of(
                        paragraph(Stream.concat(Stream.of(TextReport.server(run)), table.stream())
                                .toList()),
                        paragraph(
                                Stream.concat(listed.stream(), counts.stream()).toList()),
                        warnings)
                .flatMap(List::stream)
                .toList();
    }

    private List<String> calmResults(RunResult run) {
        return run.results().stream()
                .filter(result -> !result.isProblem())
                .map(result -> terminal.paintVerdict(result, ResultText.of(result)))
                .toList();
    }

    private List<String> inFull(List<Result> problems) {
        return problems.stream()
                .flatMap(problem -> Stream.of(terminal.paintVerdict(problem, ResultText.of(problem)), ""))
                .toList();
    }

    /** Names each check once, however many subjects and revisions it has. */
    private Optional<String> known(RunResult run) {
        Map<String, Long> counts = Urgency.KNOWN.in(run).stream()
                .collect(Collectors.groupingBy(known -> known.check().id(), TreeMap::new, Collectors.counting()));
        return Optional.of(counts.entrySet().stream()
                        .map(known ->
                                known.getKey() + (known.getValue() > 1 ? " (" + known.getValue() + " failures)" : ""))
                        .collect(Collectors.joining(", ", terminal.paint(Verdict.KNOWN, "KNOWN") + " ", "")))
                .filter(any -> !counts.isEmpty());
    }

    /** Names the failures again when they have scrolled out of sight. */
    private List<String> recall(RunResult run) {
        List<Result> failures = Urgency.toFix(run).stream()
                .filter(result -> result.verdict() != Verdict.WARN)
                .toList();
        if (failures.size() < 3) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(List.of("Fix first:"));
        failures.stream()
                .limit(RECALLED)
                .forEach(result -> lines.add("  " + terminal.paint(result.verdict(), "%-6s".formatted(result.verdict()))
                        + SafeText.of(result.label())));
        if (failures.size() > RECALLED) {
            lines.add("  and " + (failures.size() - RECALLED) + " more");
        }
        return lines;
    }

    private static List<String> paragraph(List<String> lines) {
        return lines.isEmpty()
                ? lines
                : Stream.concat(lines.stream(), Stream.of("")).toList();
    }
}
