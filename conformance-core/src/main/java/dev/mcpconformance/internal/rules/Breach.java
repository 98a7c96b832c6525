package dev.mcpconformance.internal.rules;

import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.HostLimit;
import dev.mcpconformance.internal.spec.HostLimits;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One thing in a listing that goes beyond the limits of some hosts.
 *
 * @param fact a sentence that says what was listed
 */
record Breach(String fact, List<HostLimit> limits, String fix) {
    /** Empty if no host has a limit of this kind that is broken. */
    static Optional<Breach> of(HostLimit.Kind kind, Predicate<HostLimit> isBroken, Supplier<String> fact, String fix) {
        List<HostLimit> broken = HostLimits.of(kind).stream().filter(isBroken).toList();
        return broken.isEmpty() ? Optional.empty() : Optional.of(new Breach(fact.get(), broken, fix));
    }

    /** For a limit that is a number. The fix is given the lowest, which suits every host. */
    static Optional<Breach> ofAmount(HostLimit.Kind kind, long amount, Supplier<String> fact, IntFunction<String> fix) {
        int lowest =
                HostLimits.of(kind).stream().mapToInt(HostLimit::number).min().orElse(Integer.MAX_VALUE);
        return amount <= lowest
                ? Optional.empty()
                : of(kind, limit -> amount > limit.number(), fact, fix.apply(lowest));
    }

    /** A report has one result for a tool and a rule, so one finding tells them all, the gravest first. */
    static Optional<Finding> finding(List<Breach> breaches, Function<String, Finding> warning) {
        if (breaches.isEmpty()) {
            return Optional.empty();
        }
        Finding finding = warning.apply(breaches.stream()
                .sorted(Comparator.comparing(Breach::isOnlyRewritten))
                .map(Breach::text)
                .collect(Collectors.joining(" ")));
        return Optional.of(finding.asAdviceIf(breaches.stream().allMatch(Breach::isOnlyRewritten)));
    }

    boolean isOnlyRewritten() {
        return limits.stream().allMatch(limit -> limit.effect() == HostLimit.Effect.REWRITES);
    }

    private String text() {
        String outcomes = limits.stream()
                .sorted(Comparator.comparing(HostLimit::effect))
                .collect(Collectors.groupingBy(
                        HostLimit::outcome,
                        LinkedHashMap::new,
                        Collectors.mapping(HostLimit::host, Collectors.toList())))
                .entrySet()
                .stream()
                .map(outcome -> outcome.getKey() + " by " + inWords(outcome.getValue()))
                .collect(Collectors.joining("; "));
        return fact + " The server is within its rights, but " + outcomes + ". " + fix;
    }

    /** As in "a, b and c". */
    static String inWords(List<String> names) {
        int last = names.size() - 1;
        return last < 1
                ? String.join("", names)
                : String.join(", ", names.subList(0, last)) + " and " + names.get(last);
    }
}
