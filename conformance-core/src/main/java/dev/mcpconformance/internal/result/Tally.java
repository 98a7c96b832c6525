package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.Requirement;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one check or rule has seen so far. It stays small however often a fault repeats. */
public final class Tally {
    private static final int MOST_KINDS = 500;

    private record Kind(int gravity, String story, @Nullable String subject) {}

    /** The first finding of a kind, and how many there were. */
    public record Sighting(Finding finding, int count) {}

    private final Map<Kind, Sighting> sightings = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> judgedRequirements = new HashSet<>();
    private boolean judged;
    private @Nullable Skip skip;
    private Duration time = Duration.ZERO;

    public void judged() {
        judged = true;
    }

    /** For a rule that names several requirements, and may see traffic for only some. */
    public void judged(String requirement) {
        judged = true;
        judgedRequirements.add(requirement);
    }

    public void add(Finding finding) {
        add(new Sighting(finding, 1));
    }

    private void add(Sighting sighting) {
        judged = true;
        Kind kind = new Kind(
                sighting.finding().gravity(),
                sighting.finding().story(),
                sighting.finding().subject());
        if (sightings.size() < MOST_KINDS || sightings.containsKey(kind)) {
            sightings.merge(
                    kind, sighting, (first, next) -> new Sighting(first.finding(), first.count() + next.count()));
        }
    }

    public void addAll(Tally other) {
        other.sightings.values().forEach(this::add);
        judged |= other.judged;
        judgedRequirements.addAll(other.judgedRequirements);
        notes.addAll(other.notes);
        other.skip().ifPresent(this::skipped);
    }

    public void note(String note) {
        notes.add(note);
    }

    /** Of several skips, the first with the gravest reason is kept. */
    public void skipped(Skip next) {
        if (skip == null || next.reason().compareTo(skip.reason()) > 0) {
            skip = next;
        }
    }

    public void spent(Duration more) {
        time = time.plus(more);
    }

    public List<Sighting> sightings() {
        return Subjects.fold(sightingsOfEachSubject());
    }

    public List<Sighting> sightingsOfEachSubject() {
        return List.copyOf(sightings.values());
    }

    public Stream<Finding> findings() {
        return sightings.values().stream().map(Sighting::finding);
    }

    public boolean hasFailed() {
        return findings().anyMatch(finding -> finding.verdict() != Verdict.WARN);
    }

    public boolean hasJudged() {
        return judged;
    }

    public boolean hasJudged(Requirement requirement) {
        return judged && (judgedRequirements.isEmpty() || judgedRequirements.contains(requirement.key()));
    }

    public String notes() {
        return String.join(" ", notes);
    }

    public Optional<Skip> skip() {
        return Optional.ofNullable(skip);
    }

    public Duration time() {
        return time;
    }
}
