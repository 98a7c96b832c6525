package dev.mcpconformance.docs;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.rules.ClientRules;
import dev.mcpconformance.internal.rules.Rule;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.spec.TransportKind;
import java.io.IOException;
import java.util.Comparator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChecksPageTest {
    @Test
    void pageListsEveryCheck() throws IOException {
        GeneratedPage.assertCurrent("checks.md", """
                # Checks

                This page is made from the code. `mcp-conformance explain CHECK` also shows a check's requirements, with links.

                ## Checks that send something

                Each of these sends input of its own, and judges what the server makes of it.

                %s
                ## Rules

                A rule judges all traffic, whichever check caused it.

                %s
                ## Rules for the client

                Only [`audit`](trace.md) applies these, and they only warn.

                %s
                ## What a run needs

                These appear only when they are not met. They are errors, with three exceptions: a named tool that answers too late
                fails, a stale baseline fails, and `audit` only warns of a gap in a recording.

                %s""".formatted(
                        table(Checks.ALL.stream().map(Check::info)),
                        table(Rules.ALL.stream().map(Rule::info)),
                        table(ClientRules.ALL.stream().map(Rule::info)),
                        table(Stream.concat(Catalogue.PRECONDITIONS.stream(), Stream.of(Catalogue.BASELINE)))));
    }

    private static String only(CheckInfo check) {
        return check.transports().size() == TransportKind.values().length
                ? ""
                : check.transports().stream().map(String::valueOf).collect(Collectors.joining(" and ", ", over ", ""));
    }

    private static String table(Stream<CheckInfo> checks) {
        return checks.sorted(Comparator.comparing(CheckInfo::area))
                .map(check -> "| `%s` | %s | %s |\n"
                        .formatted(
                                check.id(),
                                GeneratedPage.cell((check.title() + ". " + check.detail()).strip()),
                                check.range() + only(check)))
                .collect(Collectors.joining("", "| Id | What must hold | Revisions |\n|---|---|---|\n", ""));
    }
}
