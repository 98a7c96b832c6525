package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.spec.Requirements;
import dev.mcpconformance.internal.spec.Unjudged;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * One line of the ledger from requirement to check.
 *
 * @param checks the ids of the checks and rules that verify it in a revision and over a transport where it applies
 */
public record Coverage(Requirement requirement, List<String> checks) {
    public static List<Coverage> all() {
        List<CheckInfo> catalogue = Catalogue.selectable();
        return Requirements.all().stream()
                .map(requirement -> new Coverage(
                        requirement,
                        catalogue.stream()
                                .filter(check -> verifies(check, requirement))
                                .map(CheckInfo::id)
                                .toList()))
                .toList();
    }

    private static boolean verifies(CheckInfo check, Requirement requirement) {
        return check.requirements().contains(requirement)
                && !Collections.disjoint(check.revisions(), requirement.revisions())
                && check.transports().stream().anyMatch(transport -> requirement.appliesOver(transport.toString()));
    }

    /** Empty if it has a check. */
    public Optional<String> whyNotJudged() {
        return checks.isEmpty() ? Unjudged.reason(requirement) : Optional.empty();
    }
}
