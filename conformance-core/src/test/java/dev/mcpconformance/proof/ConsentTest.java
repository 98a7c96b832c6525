package dev.mcpconformance.proof;

import static dev.mcpconformance.fixtures.reference.Edits.calling;
import static dev.mcpconformance.proof.Workshop.callsFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.fixtures.reference.server.Connection;
import dev.mcpconformance.fixtures.reference.server.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What reaches a server that logs each call, at each level of consent. */
@Execution(ExecutionMode.CONCURRENT)
class ConsentTest {
    private static final List<String> ONCE = List.of("works", "errs", "hangs", "drops", "works-again");

    private final Workshop server = new Workshop(ConsentTest::addTools);

    private static void addTools(Connection server) {
        Stream.concat(ONCE.stream(), Stream.of("repeated", "explored", "skipped", "unmentioned"))
                .map(name -> Tool.of(
                        name,
                        "Changes something.",
                        run -> name.equals("errs") ? Tool.failure("No") : Tool.text("Done")))
                .forEach(tool -> server.tools().addLast(tool.optional("text", Tool.ofType("string"))));
        server.incoming().drop(calling("hangs"));
    }

    private static Path everyLevel() {
        return callsFile(Stream.concat(
                        ONCE.stream().map("{'tool':'%s','arguments':{'text':'mine'}}"::formatted),
                        Stream.of(
                                "{'tool':'repeated','arguments':{'text':'mine'},'use':'repeat'}",
                                "{'tool':'explored','arguments':{'text':'mine'},'use':'explore'}",
                                "{'tool':'skipped','skip':'It cannot be undone.'}",
                                "{'tool':'echo','skip':'It declares itself safe, and is not.'}"))
                .toArray(String[]::new));
    }

    @Test
    void wholeRunOverStdioKeepsToEachLevel() {
        Workshop crashing = new Workshop(server -> {
            addTools(server);
            server.crashOn(calling("drops"), "out of memory");
        });

        RunResults run = crashing.run(Reference.OPTIONS.calls(everyLevel()));

        assertEachLevel(crashing, run);
    }

    @Test
    void wholeRunOverHttpKeepsToEachLevel() throws IOException {
        RunResults run = server.runOverHttp(
                Reference.OPTIONS.calls(everyLevel()),
                http -> http.exchanges()
                        .when(
                                exchange -> exchange.call().callsTool("drops"),
                                (exchange, next) ->
                                        next.accept(exchange.via(piece -> exchange.send(Response.HANG_UP)))));

        assertEachLevel(server, run);
    }

    private static void assertEachLevel(Workshop server, RunResults run) {
        String mine = "{'text':'mine'}";
        assertThat(ONCE)
                .allSatisfy(tool -> assertThat(server.callsOf(tool)).as(tool).containsExactly(mine, mine));
        assertThat(server.callsOf("repeated")).hasSizeGreaterThan(20).containsOnly(mine);
        assertThat(server.callsOf("explored")).contains(mine, "{}", "{'text':''}", "{'text':7}");
        assertThat(server.callsOf("add")).contains("{'a':1,'b':0}");
        assertThat(List.of("skipped", "unmentioned", "echo", "erase"))
                .allMatch(tool -> server.callsOf(tool).isEmpty());

        assertThat(run.results())
                .as("%s", run)
                .filteredOn(result -> result.verdict() == Verdict.FAIL || result.verdict() == Verdict.ERROR)
                .map(result -> result.check() + " " + result.subject().orElse(""))
                .containsExactly(
                        "tools.example errs",
                        "tools.example hangs",
                        "tools.example drops",
                        "tools.example errs",
                        "tools.example hangs",
                        "tools.example drops");
    }

    @Test
    void patternReachesNoSkippedToolAndRepeatsNoCallThatWasAllowedOnce() {
        server.run(Reference.OPTIONS
                .revisions("2025-11-25")
                .only("tools.*", "concurrency.tool-errors")
                .explore("works*", "skip*")
                .calls(callsFile("{'tool':'works','arguments':{'text':'mine'}}", "{'tool':'skipped','skip':'No.'}")));

        assertThat(server.callsOf("works")).containsOnlyOnce("{'text':'mine'}").contains("{'text':''}");
        assertThat(server.callsOf("works-again")).contains("{'text':''}");
        assertThat(List.of("skipped", "errs"))
                .allMatch(tool -> server.callsOf(tool).isEmpty());
    }

    @Test
    void namedToolGetsNoOtherArguments() {
        server.run(Reference.OPTIONS
                .revisions("2025-11-25")
                .only("tools.*")
                .noAutoTools()
                .tool("works"));

        assertThat(server.callsOf("works")).containsOnly("{}");
        assertThat(server.callsOf("echo")).isEmpty();
    }

    @Test
    void callThatIsAllowedOnceIsNotMadeForChecksThatDoNotNeedIt() {
        RunResults run = server.run(
                Reference.OPTIONS.revisions("2025-11-25").only("id.zero").calls(everyLevel()));

        assertThat(run.results()).extracting(CheckResult::verdict).containsExactly(Verdict.PASS);
        assertThat(ONCE).allMatch(tool -> server.callsOf(tool).isEmpty());
        assertThat(server.callsOf("repeated")).isNotEmpty();
    }

    @Test
    void toolThatIsBothNamedAndSkippedIsRefusedBeforeTheRun() {
        ConformanceOptions both = Reference.OPTIONS.tool("skipped").calls(everyLevel());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> server.run(both))
                .withMessageContaining("line 9 skips the tool 'skipped'");
    }
}
