package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Citation;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.Requirements;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds that a failure cites a MUST of its revision, or one of the kit's rulings. */
final class Citations {
    /** The words of each ruling that a fault of the reference server can meet. */
    private static final Pattern RULED = Pattern.compile(
            "serves the same one with another id|while its input was still open|[Aa]fter .*, the server closed its output|was expected at");

    /** These fail only by a ruling, or for a MUST that the finding names and the check does not verify. */
    private static final Set<String> WITH_OTHER_GROUNDS = Set.of(
            "lifecycle.keeps-running",
            "tools.unknown",
            "prompts.unknown-name",
            "message.unique-members",
            "tools.example");

    /** Their MUST came with a later revision, and they are written to warn before it. */
    private static final Set<String> WARN_IN_OLDER_REVISIONS = Set.of(
            "message.utf8",
            "resources.not-found",
            "capability.negotiated-only",
            "version.respect",
            "http.stream-related");

    private Citations() {}

    static void assertOfEachFailure(RunResults run) {
        assertThat(run.results())
                .filteredOn(result -> result.verdict() == Verdict.FAIL)
                .allMatch(
                        failure -> isLabelledMust(failure)
                                ? !musts(failure).isEmpty()
                                : RULED.matcher(failure.message()).find(),
                        "cites a MUST or a ruling");
    }

    /** Without one, the failure would be a warning in that revision, and nobody would notice. */
    static void assertOfEachRevision(Stream<String> checksThatFail) {
        Set<String> ungrounded = new HashSet<>();
        checksThatFail
                .filter(id -> !WITH_OTHER_GROUNDS.contains(id))
                .map(id -> Catalogue.find(id).orElseThrow())
                .forEach(check -> {
                    for (Revision revision : check.revisions()) {
                        for (TransportKind transport : check.transports()) {
                            if (Citation.of(Finding.fail("", List.of()), check, revision, transport)
                                            .verdict()
                                    != Verdict.FAIL) {
                                ungrounded.add(check.id());
                            }
                        }
                    }
                });
        assertThat(ungrounded).isEqualTo(WARN_IN_OLDER_REVISIONS);
    }

    static List<String> brokenMusts(RunResults run) {
        return run.results().stream()
                .filter(Citations::isLabelledMust)
                .flatMap(result -> musts(result).stream())
                .toList();
    }

    private static boolean isLabelledMust(CheckResult result) {
        return result.message().lines().findFirst().orElse("").contains("]  MUST  ");
    }

    private static List<String> musts(CheckResult result) {
        Revision revision = Revision.of(result.revision()).orElseThrow();
        TransportKind transport = TransportKind.valueOf(result.transport().toUpperCase(Locale.ROOT));
        return result.requirements().stream()
                .filter(key ->
                        Requirements.get(key).isMust() && Requirements.get(key).binds(revision, transport))
                .toList();
    }
}
