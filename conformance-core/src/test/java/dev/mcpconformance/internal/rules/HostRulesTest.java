package dev.mcpconformance.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.internal.ledger.Ledger;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.schema.SchemaSize;
import dev.mcpconformance.internal.spec.HostLimit;
import dev.mcpconformance.internal.spec.HostLimits;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.JsonReader;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of the area hosts, on canned listings. JSON is written with single quotes. */
class HostRulesTest {
    private static final String PLAIN = "{'type':'object'}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "'properties':{},'additionalProperties':false",
                "'properties':{'a':{'type':['string','null'],'pattern':'^a','format':'uri','minLength':1}}",
                "'properties':{'a':{'anyOf':[{'type':'array','items':{}},{'type':'null'}],'default':null}}",
                "'properties':{'a':{'type':'array','items':true},'b':{'type':'object','additionalProperties':true}}",
                "'properties':{'a':{'$ref':'#/$defs/N'}},'$defs':{'N':{'type':'array','items':{'$ref':'#/$defs/N'}}}",
                "'properties':{'oneOf':{'type':'string'},'items':{'type':'string'},'not':{},'a.b-c_D':{}}",
                "'properties':{'type':{'const':'array'},'a':{'type':'object','properties':{'$ref':{},'b[]':{}}}}",
                "'properties':{'a':{'default':{'type':'array'},'const':{'type':'array'},'enum':[{'type':'array'}]}}",
                "'examples':[{'type':'array'}],'default':{'oneOf':[{}]}",
                "'properties':{'a':{'oneOf':[{'required':['x']},{'required':['y']}]}}",
                "'required':['a']"
            })
    void ordinarySchemaDrawsNothing(String members) {
        assertThat(withSchema(members).problems()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'name':'a b','description':'A.','inputSchema':{'type':'object'}}",
                "{'name':'','description':'A.','inputSchema':{'type':'object'}}",
                "{'inputSchema':{'type':'object'}}",
                "{'name':'a','description':null,'inputSchema':{'type':'object'}}",
                "{'name':'a','description':'A.','inputSchema':{'type':'array'}}",
                "{'name':'a','description':'A.','inputSchema':{'anyOf':[{}]}}",
                "{'name':'a','description':'A.','inputSchema':{'type':'object','oneOf':{},'anyOf':[],'not':null}}",
                "{'name':'a','description':'A.','inputSchema':{'type':'object','properties':{'a':true}}}",
                "{'name':'a','description':'A.','inputSchema':{'type':'object','properties':{'a':{'type':'array','items':null}}}}",
                "{'name':'a','description':'A.','inputSchema':{'type':'object','properties':{'a':{'type':'array','items':[{}]}}}}"
            })
    void faultOfAnotherRuleIsLeftToIt(String tool) {
        assertThat(new Server("2025-11-25", Rules.ALL).lists(tool).problems())
                .isNotEmpty()
                .noneMatch(problem -> problem.contains("hosts."));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'anyOf':[{}]                                                          | warn hosts.root-union         | the Claude API and the OpenAI API
            'allOf':[{}],'not':{}                                                 | warn hosts.root-union         | allOf and not at its root
            'not':{'required':['a']}                                              | warn hosts.root-union         | refused by the OpenAI API;
            'if':{},'then':{}                                                     | advice hosts.root-union       | but the keyword is removed by VS Code.
            'properties':{'$top':{},'':{},'é':{}}                                 | warn hosts.property-name      | "$top", "" and "é"
            'properties':{'a':{'type':'array','items':{'type':'array'}}}          | warn hosts.array-items        | /properties/a/items is an array
            'properties':{'a':{'anyOf':[{},{'type':'array'}]}}                    | warn hosts.array-items        | /properties/a/anyOf/1 is an array
            'properties':{'items':{'type':'array'}}                               | warn hosts.array-items        | the OpenAI API and VS Code
            'properties':{'definitions':{'type':'array'}}                         | warn hosts.array-items        | the OpenAI API and VS Code
            'properties':{'a':{'$ref':'#/$defs/A'}},'$defs':{'A':{'type':'array'}} | warn hosts.array-items       | refused by the OpenAI API;
            'properties':{'a':{'type':['array','null']}}                          | warn hosts.array-items        | refused by the OpenAI API;
            'properties':{'a':{'type':'array','prefixItems':[{}]}}                | warn hosts.array-items        | has prefixItems and no items
            'properties':{'a':{'type':'array','prefixItems':[{}],'items':false}}  | warn hosts.array-items        | refused by VS Code.
            'properties':{'a':{'properties':{'b':true}}}                          | advice hosts.schema-rewritten | made a string by Codex
            'properties':{'a':{}},'required':['a','b']                            | advice hosts.schema-rewritten | requires "b"
            """)
    void schemaNamesTheHostsThatMindIt(String members, String problem, String says) {
        Server server = withSchema(members);

        assertThat(server.problems()).containsExactly(problem);
        assertThat(server.only().cause()).contains(says, "within its rights");
        assertThat(server.only().key().item()).isEqualTo("a");
    }

    @Test
    void tupleOfDraft7IsAdvice() {
        assertThat(withSchema("'$schema':'http://json-schema.org/draft-07/schema#',"
                                + "'properties':{'a':{'type':'array','items':[{},{}]}}")
                        .problems())
                .containsExactly("advice hosts.array-items");
    }

    @Test
    void outputSchemaIsNotJudged() {
        assertThat(new Server()
                        .lists("{'name':'a','description':'A.','inputSchema':" + PLAIN
                                + ",'outputSchema':{'type':'object','oneOf':[{'properties':{'$':{'type':'array'}}}]}}")
                        .problems())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            58  | advice hosts.tool-name | but the name is cut by Gemini CLI.
            59  | warn hosts.tool-name   | but the tool is left out by Cursor;
            65  | warn hosts.tool-name   | refused by Claude Desktop and the OpenAI API
            128 | warn hosts.tool-name   | left out by Claude Code and Cursor
            """)
    void longerNameMeetsMoreHosts(int length, String problem, String says) {
        Server server = new Server().lists(tool("a".repeat(length), PLAIN));

        assertThat(server.problems()).containsExactly(problem);
        assertThat(server.only().cause()).contains(says);
    }

    @Test
    void nameThatFitsOrThatToolsNameReportsDrawsNothing() {
        assertThat(new Server()
                        .lists(tool("a".repeat(57), PLAIN) + "," + tool("a".repeat(129), PLAIN))
                        .problems())
                .isEmpty();
    }

    @Test
    void oneFindingTellsAllThatIsWrongWithAName() {
        assertThat(new Server().lists(tool("a.".repeat(40), PLAIN)).only().cause())
                .contains("Rename the tool", "has 80 characters");
    }

    @Test
    void nameWithASpaceIsReportedWhereToolsNameDoesNotRun() {
        assertThat(new Server("2025-06-18", HostRules.ALL)
                        .lists(tool("a b", PLAIN))
                        .problems())
                .containsExactly("warn hosts.tool-name");
    }

    @Test
    void descriptionThatIsMissingOrLongIsAdvice() {
        String described = "{'name':'%s','description':'%s','inputSchema':" + PLAIN + "}";
        Server server = new Server()
                .lists(String.join(
                        ",",
                        "{'name':'none','inputSchema':" + PLAIN + "}",
                        described.formatted("fits", "x".repeat(4096)),
                        described.formatted("long", "x".repeat(4097))));

        assertThat(server.findings()).allMatch(Finding::advice);
        assertThat(server.findings()).map(finding -> finding.key().item()).containsExactly("none", "long");
    }

    @Test
    void sizeCountsOnlyWhatTheHostKeeps() {
        String text = "'" + "x".repeat(5000) + "'";
        String definition = "'$defs':{'A':{'type':'string','description':" + text + "}}";

        assertThat(withSchema("'title':" + text + "," + definition).problems()).isEmpty();
        assertThat(withSchema("'properties':{'a':{'$ref':'#/$defs/A'}}," + definition)
                        .problems())
                .containsExactly("advice hosts.schema-rewritten");
    }

    @Test
    void sizeOfAPlainSchemaIsThatOfItsJson() {
        String schema = "{'type':'object','properties':{'a':{'anyOf':[{'enum':['x','y']},{}]},'b':{'type':'string'}}}";

        assertThat(SchemaSize.atLeast(
                        JsonReader.DEFAULT.tryRead(schema.replace('\'', '"')).orElseThrow(),
                        Set.of("type", "properties", "anyOf", "enum")))
                .isEqualTo(schema.length());
    }

    @Test
    void definitionsThatReferToEachOtherAreReadOnce() {
        String definitions = IntStream.range(0, 2000)
                .mapToObj(number -> "'D%d':{'anyOf':[{'$ref':'#/$defs/D%2$d'},{'$ref':'#/$defs/D%2$d'}]}"
                        .formatted(number, (number + 1) % 2000))
                .collect(Collectors.joining(","));

        assertThat(withSchema("'properties':{'a':{'$ref':'#/$defs/D0'}},'$defs':{" + definitions + "}")
                        .problems())
                .containsExactly("advice hosts.schema-rewritten");
    }

    @Test
    void toolsAreCountedAlongTheCursors() {
        Server server = new Server()
                .page("", tools(0, 100), ",'nextCursor':''")
                .page("'cursor':'other'", tools(100, 400), "")
                .page("'cursor':''", tools(100, 129), "");

        assertThat(server.problems()).containsExactly("warn hosts.tool-count");
        assertThat(server.only().cause())
                .contains("129 tools", "the OpenAI API")
                .doesNotContain("Gemini");
        assertThat(new Server().lists(tools(0, 513)).only().cause()).contains("the Gemini API");
    }

    @Test
    void repeatedPagesAndChangedListsAddNothing() {
        assertThat(new Server()
                        .page("", tools(0, 64), ",'nextCursor':'2'")
                        .page("'cursor':'2'", tools(64, 128), "")
                        .page("'cursor':'2'", tools(64, 128), "")
                        .lists(tools(128, 256))
                        .problems())
                .isEmpty();
    }

    @Test
    void eachKindOfLimitHasARowWithItsSource() {
        assertThat(HostLimit.Kind.values())
                .allMatch(kind -> !HostLimits.of(kind).isEmpty());
        assertThat(HostLimits.all())
                .allMatch(limit -> limit.source().startsWith("https://")
                        && !limit.dated().isEmpty()
                        && !limit.basis().isEmpty());
    }

    private static Server withSchema(String members) {
        return new Server().lists(tool("a", "{'type':'object'" + (members.isEmpty() ? "" : ",") + members + "}"));
    }

    private static String tool(String name, String schema) {
        return "{'name':'" + name + "','description':'A.','inputSchema':" + schema + "}";
    }

    private static String tools(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(number -> tool("t" + number, PLAIN))
                .collect(Collectors.joining(","));
    }

    /** One connection, after its opening. */
    private static final class Server {
        private final List<Rule> rules;
        private final Judge judge;
        private final Ledger ledger;
        private int id;
        private boolean closed;

        Server() {
            this("2025-11-25", HostRules.ALL);
        }

        Server(String revision, List<Rule> rules) {
            this.rules = rules;
            judge = new Judge(rules);
            ledger = new Ledger(judge, 1 << 20);
            String version = "'protocolVersion':'" + revision + "'";
            exchange(
                    "initialize",
                    version + ",'capabilities':{}",
                    version + ",'capabilities':{'tools':{}},'serverInfo':{'name':'a','version':'1'}");
        }

        Server lists(String tools) {
            return page("", tools, "");
        }

        Server page(String params, String tools, String more) {
            exchange("tools/list", params, "'tools':[" + tools + "]" + more);
            return this;
        }

        private void exchange(String method, String params, String result) {
            String head = "{'jsonrpc':'2.0','id':" + ++id;
            ledger.sent(frame(head + ",'method':'" + method + "','params':{" + params + "}}"));
            ledger.accept(new Event.Received(frame(head + ",'result':{" + result + "}}")));
        }

        private Frame frame(String text) {
            return Frame.of(text.replace('\'', '"')).at(id);
        }

        /** A reply is final only when its connection ends. */
        private Stream<Finding> findingsOf(Rule rule) {
            if (!closed) {
                closed = true;
                ledger.close(id);
                assertThat(HostRules.ALL).allMatch(each -> judge.tally(each).hasJudged());
            }
            return judge.tally(rule).findings();
        }

        List<Finding> findings() {
            return rules.stream().flatMap(this::findingsOf).toList();
        }

        Finding only() {
            assertThat(findings()).hasSize(1);
            return findings().get(0);
        }

        List<String> problems() {
            return rules.stream()
                    .flatMap(rule -> findingsOf(rule)
                            .map(finding -> (finding.advice() ? "advice" : finding.verdict()) + " "
                                    + rule.info().id()))
                    .toList();
        }
    }
}
