package dev.mcpconformance.docs;

import dev.mcpconformance.internal.spec.HostLimit;
import dev.mcpconformance.internal.spec.HostLimits;
import java.io.IOException;
import java.util.Comparator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class HostsPageTest {
    private static final String DATA =
            "../conformance-core/src/main/resources/dev/mcpconformance/internal/spec/host-limits.tsv";

    @Test
    void pageListsEveryLimit() throws IOException {
        GeneratedPage.assertCurrent("hosts.md", """
                # The limits of hosts

                The specification allows tools that real hosts and models' APIs do not take. The rules in the area `hosts` find them in
                `tools/list`, and name the hosts and the fix. A tool that some host refuses or drops draws a warning. One that is only
                rewritten draws advice. If your server is not meant for these hosts, pass `--skip 'hosts.*'`.

                | Rule | What it reports |
                |---|---|
                | `hosts.tool-name` | A name with a dot or another character that hosts refuse, or one that is too long |
                | `hosts.property-name` | A top-level argument with a name such as `filter[id]` or `$top` |
                | `hosts.root-union` | A union or a condition at the root of an input schema. Below a property it is fine |
                | `hosts.array-items` | An array without one schema for its `items`, also in a union, a definition or a list of types |
                | `hosts.schema-rewritten` | A large schema, a property whose schema is `true`, or a required name with no property |
                | `hosts.description` | A description that is missing, empty or too long |
                | `hosts.tool-count` | More tools, over all pages, than fit into one request to a model |

                ## The limits

                The rules read [`host-limits.tsv`](%s),
                and this page is made from it. The rows are model-labelled, and **no limit was tried on its host**. Each was held against a
                stored copy of its source, on %s or later. The file also says what each source leaves open.

                Hosts put the server's name before a tool's, and the user chooses that name. The lengths here assume a server's name of one
                character, so a name that passes can still be too long. The tools of other servers also count towards a host's total.

                | Limit | Host | Value | Beyond it | Source |
                |---|---|---|---|---|
                %s
                ## What draws nothing

                | Limit | Why it is left out |
                |---|---|
                | Those of the strict modes of the Claude API and the OpenAI API | They hold only if a host asks for that mode |
                | An object without `properties` | The specification allows it for a tool without arguments, and VS Code adds the member |
                | `pattern`, `format`, `default` and bounds, which some hosts remove | Nearly every generated schema has them, and the tool still works |
                | `$ref`, `const`, lists of types and enums of numbers, in Gemini | They are as common, and the reports are of an older field of its API or may be out of date |
                | The number of tools in Cursor | The reports disagree |
                | The size of results, timeouts and the server's instructions | `tools/list` does not show them |
                | What `tools.name`, `tools.definition`, `tools.schema-object` or `jsonschema.valid` reports | A fault is reported once |
                """.formatted(
                        DATA,
                        HostLimits.all().stream()
                                .map(HostLimit::checked)
                                .min(Comparator.naturalOrder())
                                .orElseThrow(),
                        HostLimits.all().stream().map(HostsPageTest::row).collect(Collectors.joining())));
    }

    private static String row(HostLimit limit) {
        return "| %s | %s | %s | %s | [%s](%s) |\n"
                .formatted(
                        limit.kind(),
                        capitalised(limit.host()),
                        showsValue(limit) ? "`" + limit.value() + "`" : "",
                        capitalised(limit.outcome().replaceFirst(",$", "")),
                        limit.dated(),
                        limit.source());
    }

    /** The keywords that a host looks below would crowd the table. */
    private static boolean showsValue(HostLimit limit) {
        return !limit.value().isEmpty() && !limit.value().startsWith("properties ");
    }

    private static String capitalised(String text) {
        return Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
