package dev.mcpconformance.internal.cli;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.Skip;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The skips of a run: all as counts, and those that the user can do something about in words. */
record ConsoleSkips(Terminal terminal, List<Result> skips) {
    private static final Pattern OPTION = Pattern.compile(" (--[a-z]|\\{issuer})");

    Optional<String> counts() {
        Map<Skip.Reason, Long> counts = skips.stream()
                .flatMap(skip -> skip.reason().stream())
                .collect(Collectors.groupingBy(reason -> reason, TreeMap::new, Collectors.counting()));
        return Optional.of(counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + inWords(count.getKey()))
                        .collect(Collectors.joining(", ", "Skipped: ", ".")))
                .filter(any -> !counts.isEmpty());
    }

    private static String inWords(Skip.Reason reason) {
        return switch (reason) {
            case NOT_APPLICABLE -> "not applicable";
            case NOT_ALLOWED -> "needing a call or a credential that the kit was not given";
            case SAME_FAULT -> "covered by another result";
            case BLOCKED -> "blocked";
        };
    }

    /** One line for each cause, since one can skip dozens of checks. */
    List<String> toActOn(int most) {
        Map<String, Set<String>> byCause = new LinkedHashMap<>();
        skips.stream()
                .filter(ConsoleSkips::canBeActedOn)
                .forEach(skip -> byCause.computeIfAbsent(skip.text(), cause -> new LinkedHashSet<>())
                        .add(skip.label()));
        return byCause.entrySet().stream()
                .limit(most)
                .map(cause -> terminal.paint(Verdict.SKIP, "SKIP") + " "
                        + SafeText.of(some(cause.getValue()) + ": " + cause.getKey()))
                .toList();
    }

    /** Something stood in its way, or it is a call that the user wrote, or it names the option that would let it run. */
    private static boolean canBeActedOn(Result skip) {
        return switch (skip.reason().orElseThrow()) {
            case NOT_APPLICABLE, SAME_FAULT -> false;
            case NOT_ALLOWED ->
                skip.isOfAnEntry() || OPTION.matcher(skip.text()).find();
            case BLOCKED -> true;
        };
    }

    private static String some(Set<String> ids) {
        return ids.size() <= 3 ? String.join(", ", ids) : ids.iterator().next() + " and " + (ids.size() - 1) + " more";
    }
}
