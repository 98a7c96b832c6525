package dev.mcpconformance.internal.cli;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.AreaMatrix;
import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.report.TextReport;
import dev.mcpconformance.internal.report.ToolTable;
import dev.mcpconformance.internal.report.Urgency;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run for someone at a terminal, who sees its end first: so failures come last, and then a summary that fits a screen. */
record ConsoleReport(Terminal terminal, boolean verbose) {
    /** Up to this many results get a line each. More are counted by area. */
    private static final int FEW = 20;

    private static final int RECALLED = 8;

    void print(RunResult run) {
        if (verbose || run.results().size() <= FEW) {
            paragraph(run.results().stream()
                    .filter(result -> !result.isProblem())
                    .map(this::painted)
                    .toList());
        } else {
            paragraph(table(AreaMatrix.of(run)));
            paragraph(skips(run));
        }
        paragraph(verbose ? with(Verdict.KNOWN, run).map(this::painted).toList() : known(run));
        Stream.of(Verdict.WARN, Verdict.FAIL, Verdict.ERROR)
                .flatMap(verdict -> with(verdict, run))
                .forEach(problem -> paragraph(List.of(painted(problem))));
        paragraph(ToolTable.lines(run.tools(), verbose ? Integer.MAX_VALUE : ToolTable.SHORT));
        paragraph(recall(Urgency.toFix(run)));
        TextReport.context(run).forEach(terminal.out()::println);
        terminal.out().println(TextReport.totals(run));
        terminal.out()
                .println(terminal.paint(run.exitStatus() == 0 ? Verdict.PASS : Verdict.FAIL, TextReport.lastLine(run)));
    }

    private List<String> table(AreaMatrix matrix) {
        int areaWidth = 2
                + matrix.rows().stream()
                        .mapToInt(row -> row.area().length())
                        .max()
                        .orElse(0);
        int cellWidth = 3
                + matrix.rows().stream()
                        .flatMap(row -> row.cells().stream())
                        .mapToInt(cell -> Math.max(
                                cell.counts().length(), cell.revision().date().length()))
                        .max()
                        .orElse(0);
        List<String> lines = new ArrayList<>();
        lines.add(" ".repeat(areaWidth)
                + matrix.revisions().stream()
                        .map(revision -> padded(revision.date(), cellWidth))
                        .collect(Collectors.joining()));
        for (AreaMatrix.Row row : matrix.rows()) {
            lines.add(padded(row.area(), areaWidth)
                    + row.cells().stream()
                            .map(cell -> terminal.paint(
                                    cell.worst(), padded(cell.counts().isEmpty() ? "-" : cell.counts(), cellWidth)))
                            .collect(Collectors.joining()));
        }
        return lines.stream().map(String::stripTrailing).toList();
    }

    /** One line for each reason, since one fault can skip dozens of checks. */
    private List<String> skips(RunResult run) {
        Map<String, Set<String>> byReason = new LinkedHashMap<>();
        with(Verdict.SKIP, run)
                .forEach(skip -> byReason.computeIfAbsent(skip.text(), reason -> new LinkedHashSet<>())
                        .add(SafeText.of(skip.label())));
        return byReason.entrySet().stream()
                .map(skips -> terminal.paint(Verdict.SKIP, "SKIP") + " " + some(skips.getValue()) + ": "
                        + SafeText.of(skips.getKey()))
                .toList();
    }

    /** One line for each check, however many subjects and revisions it has. */
    private List<String> known(RunResult run) {
        Map<String, Long> counts = with(Verdict.KNOWN, run)
                .collect(Collectors.groupingBy(known -> known.check().id(), TreeMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .map(known -> terminal.paint(Verdict.KNOWN, "KNOWN") + " " + known.getKey()
                        + (known.getValue() > 1 ? " (" + known.getValue() + " failures)" : ""))
                .toList();
    }

    private static String some(Set<String> ids) {
        return ids.size() <= 3 ? String.join(", ", ids) : ids.iterator().next() + " and " + (ids.size() - 1) + " more";
    }

    /** Names the problems again when they have scrolled out of sight. */
    private List<String> recall(List<Result> toFix) {
        if (toFix.size() < 3) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(List.of("Fix first:"));
        toFix.stream()
                .limit(RECALLED)
                .forEach(result -> lines.add("  "
                        + terminal.paint(
                                result.verdict(), padded(result.verdict().toString(), 6))
                        + SafeText.of(result.label())));
        if (toFix.size() > RECALLED) {
            lines.add("  and " + (toFix.size() - RECALLED) + " more");
        }
        return lines;
    }

    /** A result's text starts with its verdict. */
    private String painted(Result result) {
        String verdict = result.verdict().name();
        return terminal.paint(result.verdict(), verdict) + ResultText.of(result).substring(verdict.length());
    }

    private void paragraph(List<String> lines) {
        if (!lines.isEmpty()) {
            lines.forEach(terminal.out()::println);
            terminal.out().println();
        }
    }

    private static Stream<Result> with(Verdict verdict, RunResult run) {
        return run.results().stream().filter(result -> result.verdict() == verdict);
    }

    private static String padded(String text, int width) {
        return text + " ".repeat(width - text.length());
    }
}
