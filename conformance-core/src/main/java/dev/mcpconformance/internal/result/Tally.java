package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Label;
import java.time.Duration;
import java.util.Collections;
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
    private static final int MOST_KINDS = 2000;
    private static final int FEW_PLACES = 3;

    /** The same symptom after the input of two checks may be two faults. */
    private record Kind(int gravity, Key key, String sender) {
        static Kind of(Finding finding) {
            String sender = finding.sent()
                    .filter(sent -> finding.symptom().isOfPairing()
                            && !finding.symptom().isExtraReply())
                    .flatMap(sent -> sent instanceof Frame frame ? senderOf(frame, finding).stream() : Stream.empty())
                    .findFirst()
                    .orElse("");
            return new Kind(finding.gravity(), finding.key(), sender);
        }

        /** So may the losses of two tools, and those of two calls that the user wrote are two results. */
        private static Optional<String> senderOf(Frame frame, Finding finding) {
            return frame.label()
                    .map(Label::check)
                    .map(check -> finding.symptom().isLoss()
                            ? check + " "
                                    + frame.json()
                                            .at(check.equals(Label.WRITTEN) ? "/id" : "/params/name")
                                            .asText()
                            : check);
        }
    }

    /** The first finding of a kind, and how many there were. */
    public record Sighting(Finding finding, int count) {}

    private final Map<Kind, Sighting> sightings = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> judgedRequirements = new HashSet<>();
    private final Set<String> judgedPlaces = new HashSet<>();
    private final Map<String, Optional<Skip>> items = new LinkedHashMap<>();
    private long count;
    private boolean judged;
    private boolean metAFault;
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

    public void lookedAt(String place) {
        if (!place.isEmpty() && judgedPlaces.size() < MOST_KINDS) {
            judgedPlaces.add(place);
        }
    }

    public void add(Finding finding) {
        add(new Sighting(finding, 1));
    }

    public void add(Sighting sighting) {
        judged = true;
        count += sighting.count();
        Kind kind = Kind.of(sighting.finding());
        if (sightings.size() < MOST_KINDS || sightings.containsKey(kind)) {
            sightings.merge(
                    kind, sighting, (first, next) -> new Sighting(first.finding(), first.count() + next.count()));
        }
    }

    public void addAll(Tally other) {
        other.sightings.values().forEach(this::add);
        addAllButFindings(other);
    }

    public void addAllButFindings(Tally other) {
        judged |= other.judged;
        judgedRequirements.addAll(other.judgedRequirements);
        other.judgedPlaces.forEach(this::lookedAt);
        notes.addAll(other.notes);
        other.skip().ifPresent(this::skipped);
    }

    /** For a check that has a result for each of its subjects. That passes unless it is skipped, or has a finding. */
    public void item(String subject, Optional<Skip> leftOut) {
        items.put(subject, leftOut);
    }

    public Map<String, Optional<Skip>> items() {
        return Collections.unmodifiableMap(items);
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

    /** It saw what that check reports, and so has not passed. */
    public void metFaultOf(CheckInfo reporter) {
        if (!metAFault) {
            metAFault = true;
            skip = Skip.sameFaultAs(reporter);
        }
    }

    public void spent(Duration more) {
        time = time.plus(more);
    }

    /** How many findings there have been. */
    public long count() {
        return count;
    }

    public List<Sighting> sightings() {
        return List.copyOf(sightings.values());
    }

    /** Whether a fault that shows in these places is confined to them, and is not one of every method. */
    public boolean isConfinedTo(Set<String> places) {
        return !places.containsAll(judgedPlaces)
                && (places.size() <= FEW_PLACES || 2 * places.size() <= judgedPlaces.size());
    }

    public Stream<Finding> findings() {
        return sightings.values().stream().map(Sighting::finding);
    }

    public boolean hasFailed() {
        return findings().anyMatch(finding -> finding.verdict() != Verdict.WARN);
    }

    /** Whether it passes, if it has no finding. */
    public boolean hasJudged() {
        return judged && !metAFault;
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
