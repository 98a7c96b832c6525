package dev.mcpconformance.internal.report;

import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.spec.Revision;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The verdicts of a run, counted by area and revision. */
public record AreaMatrix(List<Revision> revisions, List<Row> rows) {
    /** It has a cell for each revision. */
    public record Row(String area, List<Cell> cells) {}

    /** Its counts read like {@code 1 failed, 20 passed}, and are empty if the area has no check in this revision. */
    public record Cell(Revision revision, Urgency worst, String counts) {}

    public static AreaMatrix of(RunResult run) {
        List<Revision> revisions =
                run.results().stream().map(Result::revision).distinct().sorted().toList();
        Map<String, List<Result>> byArea = run.results().stream()
                .collect(Collectors.groupingBy(result -> result.check().area(), TreeMap::new, Collectors.toList()));
        return new AreaMatrix(
                revisions,
                byArea.entrySet().stream()
                        .map(area -> new Row(
                                area.getKey(),
                                revisions.stream()
                                        .map(revision -> cell(revision, area.getValue()))
                                        .toList()))
                        .toList());
    }

    private static Cell cell(Revision revision, List<Result> ofArea) {
        List<Result> results =
                ofArea.stream().filter(result -> result.revision() == revision).toList();
        return new Cell(
                revision,
                results.stream().min(Urgency.MOST_FIRST).map(Urgency::of).orElse(Urgency.SKIP),
                TextReport.counts(results, Set.of()));
    }
}
