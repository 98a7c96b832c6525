package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.Requirement;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A fault in many tools, prompts or resources is one fault. */
final class Subjects {
    private static final int MOST_NAMED_APART = 3;
    private static final int MOST_LISTED = 10;

    private Subjects() {}

    /** Where more than a few subjects have one verdict, a single sighting stands for them all and lists them. */
    static List<Tally.Sighting> fold(List<Tally.Sighting> sightings) {
        return fold(fold(sightings, Verdict.FAIL), Verdict.WARN);
    }

    private static List<Tally.Sighting> fold(List<Tally.Sighting> sightings, Verdict verdict) {
        Predicate<Tally.Sighting> folds = sighting ->
                sighting.finding().verdict() == verdict && sighting.finding().subject() != null;
        List<Tally.Sighting> many = sightings.stream().filter(folds).toList();
        List<String> subjects = many.stream()
                .map(sighting -> String.valueOf(sighting.finding().subject()))
                .distinct()
                .toList();
        if (subjects.size() <= MOST_NAMED_APART) {
            return sightings;
        }
        Finding first = many.get(0).finding();
        String listed = subjects.stream()
                .limit(MOST_LISTED)
                .collect(Collectors.joining(", ", "", subjects.size() > MOST_LISTED ? " and more" : ""));
        List<Requirement> broken = many.stream()
                .flatMap(sighting -> sighting.finding().grounds() instanceof Grounds.Broken named
                        ? named.requirements().stream()
                        : Stream.empty())
                .distinct()
                .toList();
        Finding all = first.about(null)
                .withEvidence(Stream.concat(first.evidence().stream(), Stream.of(Evidence.of("affects", listed)))
                        .toList())
                .on(broken.isEmpty() ? first.grounds() : new Grounds.Broken(broken));
        return Stream.concat(
                        Stream.of(new Tally.Sighting(all, 1)),
                        sightings.stream().filter(folds.negate()))
                .toList();
    }
}
