package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One sighting of a fault.
 *
 * @param story a path such as {@code id/string/coerced}. Findings with the same story are one fault, and a story also
 *     tells those below it. Empty for a finding that only its own check can make.
 * @param broken keys of the requirements at fault; empty for all that the check verifies
 */
public record Finding(
        Verdict verdict,
        String cause,
        List<Evidence> evidence,
        String story,
        List<String> broken,
        @Nullable String subject) {
    public static Finding of(Verdict verdict, String cause, List<Evidence> evidence) {
        return new Finding(verdict, cause, List.copyOf(evidence), "", List.of(), null);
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
        return new Finding(verdict, cause, evidence, story, broken, subject);
    }

    public Finding breaking(String... keys) {
        return new Finding(verdict, cause, evidence, story, List.of(keys), subject);
    }

    public Finding about(String subject) {
        return new Finding(verdict, cause, evidence, story, broken, subject);
    }

    public Finding withCause(String cause) {
        return new Finding(verdict, cause, evidence, story, broken, subject);
    }

    public Finding withVerdict(Verdict verdict) {
        return new Finding(verdict, cause, evidence, story, broken, subject);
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
        return !story.isEmpty() && gravity() >= other.gravity() && (other.story + "/").startsWith(story + "/");
    }
}
