package dev.mcpconformance.internal.cli;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** The warnings that are not advice, as fully as the console has room for. */
record ConsoleWarnings(Terminal terminal, List<Result> warnings) {
    /** The first ones in full, and the rest in a line each, or at worst all in one. Each part ends with a blank line. */
    List<String> within(int room) {
        List<List<Result>> alike = List.copyOf(warnings.stream()
                .collect(Collectors.groupingBy(
                        warning -> List.of(warning.label(), warning.text()), LinkedHashMap::new, Collectors.toList()))
                .values());
        List<String> lines = new ArrayList<>();
        int next = 0;
        for (; next < alike.size(); next++) {
            List<String> full = inFull(alike.get(next));
            int later = alike.size() - next - 1;
            if (lines.size() + full.size() + (later == 0 ? 0 : later + 1) > room) {
                break;
            }
            lines.addAll(full);
        }
        List<Result> rest = alike.stream().skip(next).map(same -> same.get(0)).toList();
        lines.addAll(inBrief(rest, room - lines.size()));
        return lines;
    }

    /** One warning, as each of several revisions has it. */
    private List<String> inFull(List<Result> same) {
        Result first = same.get(0);
        List<String> lines = new ArrayList<>(
                terminal.paintVerdict(first, ResultText.of(first)).lines().toList());
        if (same.size() > 1) {
            String others =
                    same.stream().skip(1).map(other -> other.revision().date()).collect(Collectors.joining(", "));
            lines.add(1, ResultText.of(Evidence.of("also in", others)));
        }
        lines.add("");
        return lines;
    }

    private List<String> inBrief(List<Result> rest, int room) {
        if (rest.isEmpty()) {
            return List.of();
        }
        int listed = rest.size() < room ? rest.size() : Math.max(0, room - 2);
        List<String> lines = new ArrayList<>(rest.stream()
                .limit(listed)
                .map(warning -> terminal.paintVerdict(warning, ResultText.brief(warning)))
                .toList());
        if (listed < rest.size()) {
            lines.add(rest.stream()
                    .skip(listed)
                    .map(warning -> warning.check().id())
                    .distinct()
                    .collect(Collectors.joining(
                            ", ", terminal.paint(Verdict.WARN, "WARN") + " ", ConsoleReport.WHERE_IN_FULL)));
        }
        lines.add("");
        return lines;
    }
}
