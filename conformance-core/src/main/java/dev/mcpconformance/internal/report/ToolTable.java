package dev.mcpconformance.internal.report;

import dev.mcpconformance.internal.result.ToolReach;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each tool's calls, and why none succeeded, as lines of text. */
public final class ToolTable {
    /** As many lines as a summary has room for. */
    public static final int SHORT = 20;

    private static final int WIDEST_NAME = 40;

    /** A row that stands for so many tools. */
    private record Entry(ToolReach.Row row, int tools) {}

    private ToolTable() {}

    /** A heading, and at most so many lines under it. */
    public static List<String> lines(ToolReach reach, int most) {
        if (reach.tools().isEmpty()) {
            return List.of();
        }
        List<Entry> entries = reach.tools().size() <= most
                ? reach.tools().stream().map(row -> new Entry(row, 1)).toList()
                : condensed(reach.tools());
        List<Entry> shown = entries.size() <= most ? entries : entries.subList(0, most - 1);
        List<ToolReach.Row> rows = shown.stream().map(Entry::row).toList();
        int left = reach.tools().size() - shown.stream().mapToInt(Entry::tools).sum();
        int width = Math.max(
                4, rows.stream().mapToInt(row -> nameOf(row).length()).max().orElseThrow());
        String format = "%-" + width + "s  %6s  %9s  %s";

        List<String> lines = new ArrayList<>(List.of(format.formatted("Tool", "Calls", "Succeeded", "")));
        rows.forEach(
                row -> lines.add(format.formatted(nameOf(row), row.calls(), row.succeeded(), SafeText.of(row.note()))));
        if (left > 0) {
            lines.add("and " + left + " more, which the JSON and HTML reports list");
        }
        // A name at the start of a line could be taken for a command by a CI system.
        return lines.stream().map(line -> "| " + line.stripTrailing()).toList();
    }

    /** Those that were called in vain, then one row for each reason not to call a tool, and then those that succeeded. */
    private static List<Entry> condensed(List<ToolReach.Row> tools) {
        Map<String, List<ToolReach.Row>> uncalled = tools.stream()
                .filter(row -> row.calls() == 0)
                .collect(Collectors.groupingBy(ToolReach.Row::note, LinkedHashMap::new, Collectors.toList()));
        return Stream.of(
                        tools.stream()
                                .filter(row -> row.calls() > 0 && row.succeeded() == 0)
                                .map(List::of),
                        uncalled.values().stream(),
                        tools.stream().filter(row -> row.succeeded() > 0).map(List::of))
                .flatMap(groups -> groups)
                .map(ToolTable::entryOf)
                .toList();
    }

    private static Entry entryOf(List<ToolReach.Row> alike) {
        ToolReach.Row first = alike.get(0);
        return alike.size() == 1
                ? new Entry(first, 1)
                : new Entry(
                        new ToolReach.Row("(each of " + alike.size() + " tools)", 0, 0, first.note()), alike.size());
    }

    private static String nameOf(ToolReach.Row row) {
        return SafeText.of(
                row.name().length() <= WIDEST_NAME ? row.name() : row.name().substring(0, WIDEST_NAME) + "…");
    }
}
