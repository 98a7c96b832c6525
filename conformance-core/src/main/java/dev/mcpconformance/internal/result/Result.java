package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.SpecLinks;
import dev.mcpconformance.internal.wire.Label;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The verdict of one check in one revision. Its text is masked, and not yet escaped.
 *
 * @param level MUST or SHOULD if that is what was broken, and otherwise empty
 * @param text the cause of a fault, the reason for a skip, or a note on a pass
 * @param reason only a skip has one
 * @param subject the tool, prompt, resource or method that it is about
 */
public record Result(
        CheckInfo check,
        Revision revision,
        String transport,
        Verdict verdict,
        String level,
        @Nullable String subject,
        List<Requirement> requirements,
        String text,
        List<Evidence> evidence,
        String rerun,
        Duration time,
        Optional<Skip.Reason> reason,
        Fault fault,
        Reach reach) {

    /** A problem with the run's own files, which no requirement covers and no rerun repeats. */
    public static Result ofFile(
            CheckInfo check,
            Revision revision,
            String transport,
            Verdict verdict,
            @Nullable String subject,
            String text,
            List<Evidence> evidence) {
        return new Result(
                check,
                revision,
                transport,
                verdict,
                "",
                subject,
                List.of(),
                text,
                evidence,
                "",
                Duration.ZERO,
                Optional.empty(),
                Fault.NONE,
                Reach.PARTIAL);
    }

    /** Unique within a run. */
    public String name() {
        return label() + " [" + revision + ", " + transport + "]";
    }

    /** The check's id, and any subject. */
    public String label() {
        return check.id() + (subject == null ? "" : " (" + subject + ")");
    }

    public Result withVerdict(Verdict other) {
        return new Result(
                check,
                revision,
                transport,
                other,
                level,
                subject,
                requirements,
                text,
                evidence,
                rerun,
                time,
                reason,
                fault,
                reach);
    }

    /** The same for several subjects, which a line of evidence lists. */
    public Result standingFor(@Nullable String name, Evidence subjects, List<Requirement> broken) {
        List<Evidence> more =
                Stream.concat(evidence.stream(), Stream.of(subjects)).toList();
        return new Result(
                check, revision, transport, verdict, level, name, broken, text, more, rerun, time, reason, fault,
                reach);
    }

    public Result asSkip(Skip skip, @Nullable String itsSubject) {
        return new Result(
                check,
                revision,
                transport,
                Verdict.SKIP,
                "",
                itsSubject,
                check.requirementsIn(revision),
                skip.text(),
                List.of(),
                "",
                time,
                Optional.of(skip.reason()),
                Fault.NONE,
                reach);
    }

    /** Whether it is an entry of the calls file, which is a test of its own whatever others show. */
    public boolean isOfAnEntry() {
        return check.id().equals(Label.WRITTEN) && subject != null && verdict != Verdict.WARN;
    }

    /** False for what the specification does not speak of, such as a user's own test. */
    public boolean hasSource() {
        return !check.source().isEmpty();
    }

    public String specLink() {
        if (requirements.isEmpty()) {
            return SpecLinks.of(check.source(), revision);
        }
        Requirement first = requirements.get(0);
        return SpecLinks.of(first.source(), first.appliesTo(revision) ? revision : Collections.min(first.revisions()));
    }

    /** Under {@code --strict} advice fails, and is then shown as any failure is. */
    public boolean isAdvice() {
        return verdict == Verdict.WARN && fault.advice();
    }

    public boolean isProblem() {
        return verdict != Verdict.PASS && verdict != Verdict.SKIP;
    }
}
