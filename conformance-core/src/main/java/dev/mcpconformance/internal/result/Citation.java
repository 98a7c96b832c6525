package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.List;

/**
 * What a finding amounts to in one revision. This is where a failure must show its grounds.
 *
 * @param level MUST or SHOULD if that is what was broken, and otherwise empty
 * @param requirements those that were broken or, if none was, those that the check verifies
 */
public record Citation(Verdict verdict, String level, List<Requirement> requirements) {
    /** A failure that has neither a MUST of this revision nor a ruling behind it is a warning. */
    public static Citation of(Finding finding, CheckInfo check, Revision revision, TransportKind transport) {
        List<Requirement> verified = binding(check.requirements(), revision, transport);
        if (finding.verdict() == Verdict.ERROR || finding.grounds() instanceof Grounds.Ruled) {
            return new Citation(finding.verdict(), "", verified);
        }
        boolean fails = finding.verdict() == Verdict.FAIL;
        List<Requirement> broken = finding.grounds() instanceof Grounds.Broken named
                ? binding(named.requirements(), revision, transport)
                : verified.stream()
                        .filter(requirement -> requirement.isMust() == fails)
                        .toList();
        if (broken.stream().anyMatch(Requirement::isMust)) {
            return new Citation(finding.verdict(), Requirement.Level.MUST.name(), broken);
        }
        return broken.isEmpty()
                ? new Citation(Verdict.WARN, "", verified)
                : new Citation(Verdict.WARN, Requirement.Level.SHOULD.name(), broken);
    }

    private static List<Requirement> binding(
            List<Requirement> requirements, Revision revision, TransportKind transport) {
        return requirements.stream()
                .filter(requirement -> requirement.binds(revision, transport))
                .toList();
    }
}
