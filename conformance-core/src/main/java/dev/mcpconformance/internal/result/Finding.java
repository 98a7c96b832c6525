package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One sighting of a fault.
 *
 * @param story a path such as {@code id/string/coerced}. Findings with the same story are one fault, and a story also
 *     tells those below it. Empty for a finding that only its own check can make.
 * @param symptomOf a wider fault that this may be a symptom of, or empty. If a finding has that as its story, it tells
 *     this one. Otherwise the first symptom tells the rest.
 * @param broken keys of the requirements at fault; empty for all that the check verifies
 */
public record Finding(
        Verdict verdict,
        String cause,
        List<Evidence> evidence,
        String story,
        String symptomOf,
        List<String> broken,
        @Nullable String subject) {
    public static Finding of(Verdict verdict, String cause, List<Evidence> evidence) {
        return new Finding(verdict, cause, List.copyOf(evidence), "", "", List.of(), null);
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
        return new Finding(verdict, cause, evidence, story, symptomOf, broken, subject);
    }

    public Finding asSymptomOf(String symptomOf) {
        return new Finding(verdict, cause, evidence, story, symptomOf, broken, subject);
    }

    public Finding breaking(String... keys) {
        return new Finding(verdict, cause, evidence, story, symptomOf, List.of(keys), subject);
    }

    public Finding about(String subject) {
        return new Finding(verdict, cause, evidence, story, symptomOf, broken, subject);
    }

    public Finding withCause(String cause) {
        return new Finding(verdict, cause, evidence, story, symptomOf, broken, subject);
    }

    public Finding withVerdict(Verdict verdict) {
        return new Finding(verdict, cause, evidence, story, symptomOf, broken, subject);
    }

    public int gravity() {
        return switch (verdict) {
            case ERROR -> 3;
            case FAIL -> 2;
            default -> 1;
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
