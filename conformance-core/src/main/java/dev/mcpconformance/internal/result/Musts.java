package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.spec.Requirements;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * How many of the MUSTs that apply to a run's revisions and transport it judged. Those that no client can see are left out.
 *
 * @param broken those among the judged that the server broke
 * @param onlyWarned those among the broken that no failure names
 */
public record Musts(int applicable, int judged, int broken, int onlyWarned) {
    public static Musts of(RunResult run) {
        Set<Requirement> applicable = Requirements.all().stream()
                .filter(requirement -> requirement.isMust() && requirement.observable() != Requirement.Observable.NO)
                .filter(requirement -> requirement.appliesOver(run.server().transport()))
                .filter(requirement -> run.server().revisions().stream().anyMatch(requirement::appliesTo))
                .collect(Collectors.toSet());
        Predicate<Result> breaks = result -> result.level().equals(Requirement.Level.MUST.name());
        int broken = count(run, applicable, breaks);
        return new Musts(
                applicable.size(),
                count(run, applicable, result -> result.verdict() != Verdict.SKIP && result.verdict() != Verdict.ERROR),
                broken,
                broken - count(run, applicable, breaks.and(result -> result.verdict() != Verdict.WARN)));
    }

    private static int count(RunResult run, Set<Requirement> applicable, Predicate<Result> which) {
        return (int) run.results().stream()
                .filter(which)
                .flatMap(result -> result.requirements().stream())
                .filter(applicable::contains)
                .distinct()
                .count();
    }

    /** Those with no check, and those whose checks saw nothing to judge. */
    public int skipped() {
        return applicable - judged;
    }
}
