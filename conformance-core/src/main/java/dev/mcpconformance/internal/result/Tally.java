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
import org.jspecify.annotations.Nullable;

/** What one check or rule has seen so far. It stays small however often a fault repeats. */
public final class Tally {
    private static final int MOST_KINDS = 500;

    private record Kind(
            Verdict verdict, String story, @Nullable String subject) {}

    /** The first finding of a kind, and how many there were. */
    public record Sighting(Finding finding, int count) {}

    private final Map<Kind, Sighting> sightings = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> judgedRequirements = new HashSet<>();
    private boolean judged;
    private @Nullable String skipReason;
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
                sighting.finding().verdict(),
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
        other.skipReason().ifPresent(moreExact -> skipReason = moreExact);
    }

    public void note(String note) {
        notes.add(note);
    }

    public void skipped(String reason) {
        if (skipReason == null) {
            skipReason = reason;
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

    public boolean hasFailed() {
        return sightings.keySet().stream().anyMatch(kind -> kind.verdict() != Verdict.WARN);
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

    public Optional<String> skipReason() {
        return Optional.ofNullable(skipReason);
    }

    public Duration time() {
        return time;
    }
}
