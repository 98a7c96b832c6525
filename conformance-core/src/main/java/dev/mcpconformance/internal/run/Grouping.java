package dev.mcpconformance.internal.run;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.Urgency;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Fault;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.spec.Requirement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Shows as one what is the same fault. It comes after the baseline, so that a known fault hides no new one. */
public final class Grouping {
    public static final int MOST_NAMED_APART = 3;
    private static final int MOST_LISTED = 10;

    private Grouping() {}

    public static RunResult apply(RunResult run) {
        return run.with(apply(run.results()));
    }

    public static List<Result> apply(List<Result> results) {
        Map<List<Object>, List<Result>> byCheck = results.stream()
                .collect(Collectors.groupingBy(
                        result -> List.of(result.check().id(), result.revision()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<Result> reporters = new ArrayList<>();
        List<Result> shown = new ArrayList<>();
        Map<List<Object>, Skip> passedOn = new HashMap<>();
        for (List<Result> ofCheck : byCheck.values()) {
            Function<Result, Optional<Result>> reporter = result ->
                    reporters.stream().filter(earlier -> shows(earlier, result)).findFirst();
            List<Result> news = ofCheck.stream()
                    .filter(result -> reporter.apply(result).isEmpty())
                    .toList();
            Result first = ofCheck.get(0);
            if (news.isEmpty() && !Catalogue.PRECONDITIONS.contains(first.check())) {
                Skip skip = Skip.sameFaultAs(reporter.apply(first).orElseThrow().check());
                shown.add(first.asSkip(skip, null));
                passedOn.put(
                        List.of(
                                first.revision(),
                                Skip.sameFaultAs(first.check()).text()),
                        skip);
            }
            news.stream()
                    .filter(result -> result.fault().key().symptom().isShownOnce())
                    .forEach(reporters::add);
            shown.addAll(folded(news));
        }
        // A skip must not point at a check that has just left its fault to another.
        return shown.stream()
                .map(result -> Optional.ofNullable(passedOn.get(List.of(result.revision(), result.text())))
                        .map(skip -> result.asSkip(skip, result.subject()))
                        .orElse(result))
                .toList();
    }

    /** A known failure shows only other known ones. */
    private static boolean shows(Result earlier, Result later) {
        return earlier.revision() == later.revision()
                && !later.isOfAnEntry()
                && earlier.fault().key().isShownWith(later.fault().key())
                && (earlier.verdict() == Verdict.KNOWN
                        ? later.verdict() != Verdict.FAIL
                        : later.verdict() != Verdict.KNOWN)
                && gravity(earlier) >= gravity(later);
    }

    private static int gravity(Result result) {
        return Finding.gravity(
                result.verdict() == Verdict.KNOWN ? Verdict.FAIL : result.verdict(),
                result.fault().advice());
    }

    /** Where more than a few subjects are equally urgent, a single result stands for them all and lists them. */
    private static List<Result> folded(List<Result> ofCheck) {
        List<Result> results = new ArrayList<>(ofCheck);

        for (Urgency urgency : List.of(Urgency.FAIL, Urgency.WARN, Urgency.ADVICE)) {
            List<Result> many = ofCheck.stream()
                    .filter(result -> Urgency.of(result) == urgency
                            && result.subject() != null
                            && !result.isOfAnEntry()
                            && !result.fault().equals(Fault.NONE))
                    .toList();
            if (many.size() > MOST_NAMED_APART) {
                String listed = many.stream()
                        .limit(MOST_LISTED)
                        .map(Result::subject)
                        .collect(Collectors.joining(", ", "", many.size() > MOST_LISTED ? " and more" : ""));
                List<Requirement> broken = many.stream()
                        .flatMap(result -> result.requirements().stream())
                        .distinct()
                        .toList();
                results.removeIf(result ->
                        Urgency.of(result) == urgency && !result.fault().equals(Fault.NONE));
                // No two results of a run may have one name.
                String subject = results.stream().anyMatch(result -> result.subject() == null)
                        ? many.size() + " more, " + urgency
                        : null;

                results.add(
                        ofCheck.get(0).isOfAnEntry() ? results.size() : 0,
                        many.get(0).standingFor(subject, Evidence.of("affects", listed), broken));
            }
        }
        return results;
    }
}
