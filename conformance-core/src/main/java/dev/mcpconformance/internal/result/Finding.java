package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.Requirements;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One sighting of a fault.
 *
 * @param story a path such as {@code id/string/coerced}. Findings with the same story are one fault, and a story also
 *     tells those below it. Empty for a finding that only its own check can make.
 * @param symptomOf a wider fault that this may be a symptom of, or empty. If a finding has that as its story, it tells
 *     this one. Otherwise the first symptom tells the rest.
 * @param advice whether it is a warning that no correct client in use suffers from
 */
public record Finding(
        Verdict verdict,
        String cause,
        List<Evidence> evidence,
        String story,
        String symptomOf,
        Grounds grounds,
        boolean advice,
        @Nullable String subject) {

    public static Finding of(Verdict verdict, String cause, List<Evidence> evidence) {
        return new Finding(verdict, cause, List.copyOf(evidence), "", "", Grounds.OF_THE_CHECK, false, null);
    }

    public static Finding fail(String cause, List<Evidence> evidence) {
        return of(Verdict.FAIL, cause, evidence);
    }

    public static Finding warn(String cause, List<Evidence> evidence) {
        return of(Verdict.WARN, cause, evidence);
    }

    public static Finding error(String cause, List<Evidence> evidence) {
        return of(Verdict.ERROR, cause, evidence);
    }

    public Finding telling(String story) {
        return new Finding(verdict, cause, evidence, story, symptomOf, grounds, advice, subject);
    }

    public Finding asSymptomOf(String symptomOf) {
        return new Finding(verdict, cause, evidence, story, symptomOf, grounds, advice, subject);
    }

    public Finding breaking(String... keys) {
        return on(new Grounds.Broken(Stream.of(keys).map(Requirements::get).toList()));
    }

    public Finding on(Grounds grounds) {
        return new Finding(verdict, cause, evidence, story, symptomOf, grounds, advice, subject);
    }

    public Finding about(@Nullable String subject) {
        return new Finding(verdict, cause, evidence, story, symptomOf, grounds, advice, subject);
    }

    public Finding withCause(String cause) {
        return new Finding(verdict, cause, evidence, story, symptomOf, grounds, advice, subject);
    }

    public Finding withEvidence(List<Evidence> evidence) {
        return new Finding(verdict, cause, List.copyOf(evidence), story, symptomOf, grounds, advice, subject);
    }

    /** A failure that breaks these MUSTs. */
    public Finding asFailureOf(String... keys) {
        return as(Verdict.FAIL, false).breaking(keys);
    }

    public Finding asFailureBy(Ruling ruling) {
        return as(Verdict.FAIL, false).on(new Grounds.Ruled(ruling));
    }

    /** A warning that shows no MUST broken. */
    public Finding asWarning() {
        return as(Verdict.WARN, false).on(Grounds.OF_THE_CHECK);
    }

    public Finding asAdvice() {
        return as(Verdict.WARN, true);
    }

    private Finding as(Verdict verdict, boolean advice) {
        return new Finding(verdict, cause, evidence, story, symptomOf, grounds, advice, subject);
    }

    /** Whether it is a failure that names this requirement. */
    public boolean failsOn(String key) {
        return verdict == Verdict.FAIL
                && grounds instanceof Grounds.Broken broken
                && broken.requirements().contains(Requirements.get(key));
    }

    /** Whether it is a failure in which the server lost a reply, hung or exited. */
    public boolean showsServiceLost() {
        return failsOn("response.one-per-request") || grounds.equals(new Grounds.Ruled(Ruling.EXIT_ON_VALID_INPUT));
    }

    public int gravity() {
        return switch (verdict) {
            case ERROR -> 3;
            case FAIL -> 2;
            default -> advice ? 0 : 1;
        };
    }

    /** Whether someone who has read this finding learns nothing new from the other. */
    public boolean alreadyTells(Finding other) {
        boolean sameStory = !story.isEmpty() && (other.story + "/").startsWith(story + "/");
        // A warning comes of odd input, which is cause enough, so it shows no wider fault.
        boolean sameFault = verdict != Verdict.WARN && !symptomOf.isEmpty() && symptomOf.equals(other.symptomOf);
        return gravity() >= other.gravity() && (sameStory || sameFault);
    }

    /** Whether this is the wider fault that the other is a symptom of. */
    public boolean explains(Finding other) {
        return !story.isEmpty()
                && story.equals(other.symptomOf)
                && !story.equals(other.story)
                && gravity() >= other.gravity();
    }
}
