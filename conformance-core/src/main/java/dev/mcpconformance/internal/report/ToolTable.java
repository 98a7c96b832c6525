package dev.mcpconformance.internal.report;

import dev.mcpconformance.internal.result.ToolReach;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Each tool's calls, and why none succeeded, as lines of text. */
public final class ToolTable {
    /** As many rows as a summary has room for. */
    public static final int SHORT = 20;

    private static final int WIDEST_NAME = 40;

    private ToolTable() {}

    /** Where there are more tools than rows, those that were called in vain come first, and those that succeeded last. */
    public static List<String> lines(ToolReach reach, int most) {
        if (reach.tools().isEmpty()) {
            return List.of();
        }
        List<ToolReach.Row> rows = reach.tools().stream()
                .sorted(Comparator.comparing(row -> reach.tools().size() <= most ? 0 : urgency(row)))
                .limit(most)
                .toList();
        int width = Math.max(
                4, rows.stream().mapToInt(row -> nameOf(row).length()).max().orElseThrow());
        String format = "%-" + width + "s  %6s  %9s  %s";

        List<String> lines = new ArrayList<>(List.of(format.formatted("Tool", "Calls", "Succeeded", "")));
        rows.forEach(
                row -> lines.add(format.formatted(nameOf(row), row.calls(), row.succeeded(), SafeText.of(row.note()))));
        if (reach.tools().size() > most) {
            lines.add("and " + (reach.tools().size() - most) + " more, which the JSON and HTML reports list");
        }
        // A name at the start of a line could be taken for a command by a CI system.
        return lines.stream().map(line -> "| " + line.stripTrailing()).toList();
    }

    private static int urgency(ToolReach.Row row) {
        if (row.succeeded() > 0) {
            return 2;
        }
        return row.calls() > 0 ? 0 : 1;
    }

    private static String nameOf(ToolReach.Row row) {
        return SafeText.of(
                row.name().length() <= WIDEST_NAME ? row.name() : row.name().substring(0, WIDEST_NAME) + "…");
    }
}
