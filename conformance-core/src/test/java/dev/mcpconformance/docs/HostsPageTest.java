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

                A tool can follow the specification and still be refused by a host, such as VS Code or Claude Desktop, or by a model's
                API. Every run looks for such tools in `tools/list`, and names the hosts and the fix. To run only these checks:

                ```sh
                mcp-conformance run --only 'hosts.*' -- node server.js
                ```

                A tool that some host refuses or drops gets a warning. One that a host only rewrites gets [advice](cli.md#advice). If
                your server is not meant for these hosts, pass `--skip 'hosts.*'`.

                | Check | What it reports |
                |---|---|
                | `hosts.tool-name` | A name with a dot or another character that hosts refuse, or one that is too long |
                | `hosts.property-name` | A top-level argument with a name such as `filter[id]` or `$top` |
                | `hosts.root-union` | A union such as `oneOf`, or a condition such as `if`, at the root of an input schema. Inside a property it is fine |
                | `hosts.array-items` | An array whose `items` is missing or is not a single schema. This includes arrays in unions, definitions and lists of types |
                | `hosts.schema-rewritten` | A large schema, a property whose schema is `true`, or a required name with no property |
                | `hosts.description` | A description that is missing, empty or too long |
                | `hosts.tool-count` | More tools, over all pages, than fit into one request to a model |

                ## The limits

                **No limit was tried on its host.** The rows are model-labelled, and each was compared with a stored copy of its source
                on %s or later. The checks and this table both come from
                [`host-limits.tsv`](%s),
                which also says what each source leaves open.

                Hosts put the server's name before each tool's name, and the user chooses the server's name. The lengths here assume
                that it has one character, so a tool's name that passes can still be too long. Likewise, the tools of the user's other
                servers count towards a host's limit on the number of tools.

                | Limit | Host | Value | If a tool breaks it | Source |
                |---|---|---|---|---|
                %s
                ## What is not reported

                | Limit | Why it is left out |
                |---|---|
                | Those of the strict modes of the Claude API and the OpenAI API | They hold only if a host asks for that mode |
                | An object without `properties` | The specification allows it for a tool without arguments, and VS Code adds the member |
                | `pattern`, `format`, `default` and bounds, which some hosts remove | Nearly every generated schema has them, and the tool still works |
                | `$ref`, `const`, lists of types and enums of numbers, in Gemini | They are just as common. The bug reports concern an older field of its API, or may be out of date |
                | The number of tools in Cursor | The bug reports disagree |
                | The size of results, timeouts and the server's instructions | `tools/list` does not show them |
                | What `tools.name`, `tools.definition`, `tools.schema-object` or `jsonschema.valid` reports | The kit reports each fault only once |
                """.formatted(
                        HostLimits.all().stream()
                                .map(HostLimit::checked)
                                .min(Comparator.naturalOrder())
                                .orElseThrow(),
                        DATA,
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
