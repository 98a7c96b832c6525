package dev.mcpconformance.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.run.Coverage;
import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.SpecLinks;
import dev.mcpconformance.internal.spec.Unjudged;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequirementsPageTest {
    private static final List<Coverage> LEDGER = Coverage.all();

    @Test
    void everyRequirementHasACheckOrAReason() {
        assertThat(LEDGER)
                .filteredOn(
                        line -> line.checks().isEmpty() && line.whyNotJudged().isEmpty())
                .map(line -> line.requirement().key())
                .isEmpty();
    }

    @Test
    void fewThatShowOnAnyServerAreUnjudged() {
        assertThat(LEDGER)
                .filteredOn(line ->
                        line.checks().isEmpty() && line.requirement().observable() == Requirement.Observable.ANY)
                .map(line -> line.requirement().key())
                .hasSizeLessThanOrEqualTo(10);
    }

    @Test
    void noReasonIsLeftOver() {
        assertThat(Unjudged.keys())
                .isSubsetOf(LEDGER.stream()
                        .filter(line -> line.checks().isEmpty())
                        .flatMap(line -> Stream.of(
                                line.requirement().key(), line.requirement().area() + ".*"))
                        .toList());
    }

    @Test
    void pageListsEveryRequirement() throws IOException {
        Map<String, List<Coverage>> areas = LEDGER.stream()
                .collect(Collectors.groupingBy(line -> line.requirement().area(), TreeMap::new, Collectors.toList()));
        GeneratedPage.assertCurrent("requirements.md", """
                # Requirements

                What the specification asks of a server, and which [check](checks.md) judges it. This page is made from the code, and
                `mcp-conformance list --requirements` prints the same ledger. The rows are model-labelled summaries; each key links to
                the text that decides.

                | A client can see it | Requirements | Judged |
                |---|---|---|
                %s%s%s
                A run's summary counts the MUSTs that apply to its revisions and transport, less those that no client can see. One is
                *judged* if a check that names it reached a verdict, and otherwise *skipped*. It is also *broken* if a failure or a
                warning shows that. A check names a MUST only if it can see that one break.
                %s""".formatted(
                        count("On any server that declares the capability", Requirement.Observable.ANY),
                        count("When the server happens to do it", Requirement.Observable.HINT),
                        count("Never", Requirement.Observable.NO),
                        areas.entrySet().stream()
                                .map(area -> table(area.getKey(), area.getValue()))
                                .collect(Collectors.joining())));
    }

    private static String count(String label, Requirement.Observable observable) {
        List<Coverage> lines = LEDGER.stream()
                .filter(line -> line.requirement().observable() == observable)
                .toList();
        return "| %s | %d | %d |\n"
                .formatted(
                        label,
                        lines.size(),
                        lines.stream().filter(line -> !line.checks().isEmpty()).count());
    }

    private static String table(String area, List<Coverage> lines) {
        return lines.stream()
                .map(RequirementsPageTest::row)
                .collect(Collectors.joining(
                        "",
                        "\n## " + area
                                + "\n\n| Key | Level | Revisions | Requirement | Judged by |\n|---|---|---|---|---|\n",
                        ""));
    }

    private static String row(Coverage line) {
        Requirement requirement = line.requirement();
        return "| [`%s`](%s) | %s | %s | %s | %s |\n"
                .formatted(
                        requirement.key(),
                        SpecLinks.of(requirement.source(), Collections.max(requirement.revisions())),
                        requirement.level(),
                        Revision.range(requirement.revisions()),
                        GeneratedPage.cell(requirement.text()),
                        line.whyNotJudged()
                                .map(reason -> "Not judged. " + GeneratedPage.cell(reason))
                                .orElse("`" + String.join("`, `", line.checks()) + "`"));
    }
}
