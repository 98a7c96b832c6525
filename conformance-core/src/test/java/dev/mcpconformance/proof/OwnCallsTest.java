package dev.mcpconformance.proof;

import static dev.mcpconformance.fixtures.reference.Edits.calling;
import static dev.mcpconformance.fixtures.reference.Edits.json;
import static dev.mcpconformance.proof.Workshop.callsFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.Edits;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.fixtures.reference.json.Json;
import dev.mcpconformance.fixtures.reference.server.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Runs with a calls file, and the run that writes one. */
@Execution(ExecutionMode.CONCURRENT)
class OwnCallsTest {
    private static final ConformanceOptions BOTH_ERAS = Reference.OPTIONS.only("tools.example");
    private static final ConformanceOptions EXAMPLES = BOTH_ERAS.revisions("2025-11-25");

    /** Its issues are gone when it ends. */
    private final Workshop tracker = new Workshop(server -> {
        Set<Json> issues = ConcurrentHashMap.newKeySet();
        server.tools().addLast(Tool.of("create", "Makes an issue.", run -> {
            issues.add(Json.of(7));
            return Tool.text("{\"id\":7}").with("structuredContent", json("{'id':7}"));
        }));
        server.tools()
                .addLast(Tool.of(
                                "get",
                                "Reads an issue.",
                                run -> issues.contains(run.argument("id"))
                                        ? Tool.text("Leak")
                                        : Tool.failure("No such issue"))
                        .required("id", Tool.ofType("integer")));
        server.crashOn(calling("erase"), "disk full");
        server.tools()
                .addLast(Tool.of("rename", "Gives an issue a title.", run -> Tool.text("Done"))
                        .required("id", Tool.ofType("integer"))
                        .optional("title", Tool.ofType("string")));
        server.crashOn(
                calling("rename")
                        .and(call -> issues.contains(
                                        call.params().get("arguments").get("id"))
                                && call.params().get("arguments").get("title").equals(Json.of(""))),
                "empty title");
    });

    private static final String CREATE = "{'tool':'create','keep':{'issue':'/structuredContent/id'}}";

    @TempDir
    Path folder;

    @Test
    void eachEntryIsAResultInTheOrderOfTheFile() {
        RunResults run = Reference.run(EXAMPLES.calls(Path.of("src/test/resources/calls/reference.jsonc")));

        assertThat(entries(run))
                .containsExactly(
                        "pass add",
                        "pass a text",
                        "pass no text",
                        "pass count",
                        "pass sleep",
                        "skip erase",
                        "pass reference://notes/${title}",
                        "pass greet");
    }

    @Test
    void repeatedCallThatRestsOnAnEarlierOneDrawsNoAlarmOnLaterConnections() {
        RunResults run = tracker.run(Reference.OPTIONS
                .revisions("2025-11-25")
                .noAutoTools()
                .skip("tools.structured-text-copy")
                .calls(callsFile(CREATE, "{'tool':'get','arguments':{'id':'${issue}'},'use':'repeat'}")));

        assertThat(Reference.summary(run)).as("%s", run).containsExactly("warn tools.example");
        assertThat(run.results()).noneMatch(result -> result.message().contains("rate limit"));
        assertThat(tracker.callsOf("get")).hasSizeGreaterThan(200).containsOnly("{'id':7}");
    }

    @Test
    void exploringStartsFromWhatTheEntriesHaveMade() {
        RunResults run = tracker.run(EXAMPLES.only("tools.example", "tools.explore")
                .noAutoTools()
                .calls(callsFile(CREATE, "{'tool':'rename','arguments':{'id':'${issue}'},'use':'explore'}")));

        assertThat(Reference.result(run, "tools.explore").message())
                .contains(
                        "FAIL tools.explore (rename)", "where title is the string \"\"", "tools.explore,tools.example")
                .doesNotContain("sometimes");
    }

    @Test
    void entriesGoOnAfterACrashButNotWithValuesFromBeforeIt() {
        RunResults run = tracker.run(EXAMPLES.calls(callsFile(
                CREATE,
                "{'tool':'erase'}",
                "{'tool':'get','arguments':{'id':'${issue}'}}",
                "{'tool':'erase'}",
                "{'tool':'echo'}")));

        assertThat(entries(run)).startsWith("pass create", "fail erase", "skip get", "fail erase #2", "pass echo");
        assertThat(tracker.callsOf("get")).isEmpty();
    }

    @Test
    void unmetExpectationShowsWhatWasThereAndTheWholeError() {
        String reason = "The pool has no connection left, ".repeat(12) + "as the last line says";
        Workshop server = new Workshop(Edits.refuse(calling("erase"), -32603, reason));

        RunResults run = server.run(EXAMPLES.calls(callsFile(
                "{'tool':'erase'}",
                "{'tool':'add','expect':{'/structuredContent/total':2}}",
                "{'tool':'echo','outcome':'error'}",
                "{'tool':'count','keep':{'id':'/id'}}",
                "{'tool':'sleep','arguments':{'ms':'${id}'}}")));

        assertThat(run.results())
                .extracting(CheckResult::message)
                .satisfiesExactly(
                        erase -> assertThat(erase).contains(reason, "line 2").doesNotContain("MUST"),
                        add -> assertThat(add).contains("there is nothing. /structuredContent is {\"sum\":2}."),
                        echo -> assertThat(echo).contains("An error was expected"),
                        count -> assertThat(count).contains("keeps id from /id, and there is nothing"),
                        sleep -> assertThat(sleep).contains("which the entry \"count\" did not give"));
    }

    @Test
    void toolFailsOnlyIfNoRevisionListsIt() {
        Workshop server = new Workshop(connection -> connection.results(
                Edits.on("tools/list").and(call -> call.looksStateless()),
                result -> result.update(
                        "tools",
                        tools -> Json.array(tools.items().stream()
                                .filter(tool -> !tool.get("name").text().equals("add"))
                                .toList()))));

        RunResults run =
                server.run(BOTH_ERAS.tool("add").explore("ad?").calls(callsFile("{'tool':'add'}", "{'tool':'typo'}")));

        assertThat(entries(run))
                .filteredOn(entry -> !entry.startsWith("warn"))
                .containsExactly("pass add", "fail typo", "skip add", "fail typo");
    }

    @Test
    void refusalForAMissingCapabilityIsNoFault() {
        Workshop server =
                new Workshop(Edits.refuse(calling("erase"), -32603, "Client does not support form elicitation."));

        RunResults run = server.run(EXAMPLES.only("tools.*").tool("erase").calls(callsFile("{'tool':'erase'}")));

        assertThat(Reference.summary(run)).as("%s", run).containsExactly("warn tools.example");
        assertThat(entries(run)).contains("skip erase");
    }

    @Test
    void callThatIsTurnedAwayLeavesTheRunIncomplete() throws IOException {
        for (int status : List.of(404, 429, 502)) {
            AtomicInteger posts = new AtomicInteger();

            RunResults run = tracker.runOverHttp(
                    EXAMPLES.calls(callsFile("{'tool':'echo'}", CREATE)),
                    http -> http.answer(
                            exchange -> exchange.call().callsTool("create") && posts.incrementAndGet() > 0,
                            Response.empty(status)));

            assertThat(run.passed()).as("%s", run).isFalse();
            assertThat(entries(run)).contains("pass echo").doesNotContain("pass create");
            assertThat(posts).hasValue(1);
        }
    }

    @Test
    void entriesKeepToARateLimit() {
        // The survey takes most of these twelve, so without a pause an entry would be refused.
        Workshop server = new Workshop(connection -> {
            Deque<Long> admitted = new ArrayDeque<>();
            connection
                    .incoming()
                    .divert(
                            call -> {
                                admitted.removeIf(then -> System.nanoTime() - then > 500_000_000);
                                return call.isRequest() && !(admitted.size() < 12 && admitted.add(System.nanoTime()));
                            },
                            call -> call.refuse(429, "Not now"));
        });

        RunResults run = server.run(EXAMPLES.calls(callsFile("{'tool':'echo'}", "{'tool':'add'}", "{'tool':'count'}")));

        assertThat(entries(run)).startsWith("pass echo", "pass add", "pass count");
    }

    @Test
    void patternThatMatchesNoToolIsAnError() {
        RunResults run = Reference.run(EXAMPLES.only("tools.list").explore("serch_*"));

        assertThat(Reference.result(run, "tools.named").verdict()).isEqualTo(Verdict.ERROR);
        assertThat(run.toString()).contains("No tool matches --explore \"serch_*\". It lists: echo, add");
    }

    @Test
    void crashOfOneToolDoesNotEndTheTurnOfTheOthers() {
        List<String> tools = List.of("a", "b", "c", "d", "e");
        Workshop server = new Workshop(connection -> tools.forEach(name -> {
            connection
                    .tools()
                    .addLast(Tool.of(name, "Divides.", run -> Tool.text("1")).optional("by", Tool.ofType("integer")));
            connection.crashOn(
                    calling(name)
                            .and(call ->
                                    call.params().get("arguments").get("by").equals(Json.of(0))),
                    "by zero");
        }));

        RunResults run = server.run(EXAMPLES.only("tools.explore").noAutoTools().explore("?"));

        assertThat(Reference.problems(run))
                .singleElement()
                .extracting(CheckResult::message)
                .asString()
                .contains("FAIL tools.explore", "affects   a, b, c, d, e", "trigger   /params/arguments/by");
    }

    @Test
    void secretsOfTheFileAreMasked() {
        Workshop server = new Workshop(
                connection -> connection.tools().addLast(Tool.of("login", "Logs in.", run -> Tool.text("Zq81xKp0w"))));

        RunResults run = server.run(EXAMPLES.calls(callsFile(
                "{'tool':'login','arguments':{'password':'Vb55tRe2m'},'keep':{'token':'/content/0/text'}}",
                "{'tool':'echo','arguments':{'text':'${token} Vb55tRe2m'},'outcome':'error'}",
                "{'tool':'login','expect':{'/session/token':'Hn72uYb4c'}}")));

        assertThat(run.toString()).contains("*** ***").doesNotContain("Zq81xKp0w", "Vb55tRe2m", "Hn72uYb4c");
    }

    @Test
    void writtenFileIsSafeAndPassesAsItStands() throws IOException {
        Path file = folder.resolve("new/calls.jsonc");
        Workshop server = new Workshop(connection -> connection
                .tools()
                .addLast(Tool.of(
                                "find",
                                "Finds a file.\r\n{\"tool\":\"erase\"}, */ \u001b",
                                run -> Tool.failure("No such file"))
                        .required("path", json("{'type':'string','default':'${HOME}'}"))
                        .redefined(tool -> tool.with("annotations", json("{'readOnlyHint':true}")))));

        server.run(EXAMPLES.only("tools.list").writeCalls(file));
        String written = Files.readString(file);
        RunResults run = server.run(EXAMPLES.calls(file));

        assertThat(written).contains("    // Adds two integers.\n", "\"arguments\": {\"a\":1,\"b\":1}");
        assertThat(entries(run))
                .containsExactly("pass echo", "pass add", "pass count", "pass sleep", "skip erase", "pass find");
        assertThat(server.callsOf("find")).containsExactly("{'path':'${HOME}'}");
        assertThat(server.callsOf("erase")).isEmpty();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> server.run(EXAMPLES.writeCalls(file)))
                .withMessageContaining("never replaces");
        assertThat(file).hasContent(written);
    }

    @Test
    void baselineKeepsAnEntryUntilItsOwnCallPasses() throws IOException {
        Path baseline = folder.resolve("baseline.txt");
        Path calls = Path.of("src/test/resources/calls/reference.jsonc");
        Reference.run(EXAMPLES.calls(calls).writeBaseline(baseline), "--fault", "tool-wrong-sum");

        assertThat(Reference.run(EXAMPLES.only("tools.example", "tools.list").baseline(baseline))
                        .passed())
                .isTrue();
        assertThat(Reference.summary(Reference.run(EXAMPLES.calls(calls).baseline(baseline))))
                .containsExactly("fail lifecycle.baseline");
    }

    private static List<String> entries(RunResults run) {
        return run.results().stream()
                .filter(result -> result.check().equals("tools.example") || result.verdict() == Verdict.ERROR)
                .map(result -> result.verdict() + " " + result.subject().orElse(""))
                .toList();
    }
}
