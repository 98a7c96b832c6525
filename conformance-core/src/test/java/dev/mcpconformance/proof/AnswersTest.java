package dev.mcpconformance.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.CheckResult;
import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.Edits;
import dev.mcpconformance.fixtures.reference.InteractiveTools;
import dev.mcpconformance.fixtures.reference.json.Json;
import dev.mcpconformance.fixtures.reference.server.Call;
import dev.mcpconformance.fixtures.reference.server.Tool;
import dev.mcpconformance.fixtures.reference.server.Workers;
import dev.mcpconformance.internal.spec.TransportKind;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the kit answers is what the user has written or allowed, and no task outlives its call. */
@Execution(ExecutionMode.CONCURRENT)
class AnswersTest {
    private static final ConformanceOptions OPTIONS =
            Reference.OPTIONS.noAutoTools().skip(InteractionProofs.UNRELATED);

    private static final Tool STUCK = Tool.of("stuck", "Never ends.", run -> {
                run.sleep(Long.MAX_VALUE);
                return Tool.text("Cancelled");
            })
            .withTaskSupport("required");

    private final Queue<String> answers = new ConcurrentLinkedQueue<>();

    /** It fails unless its user accepts. */
    private final Tool delete = Tool.of("delete", "Asks first.", run -> {
        Json answer = run.client().elicit(InteractiveTools.FORM);
        answers.add(
                answer.get("action").text() + answer.get("content").get("name").text());
        return answer.has("content")
                ? Tool.text("Deleted by " + answer.get("content").get("name").text())
                : Tool.failure("Kept");
    });

    private static Workshop with(Tool... tools) {
        return new Workshop(server -> {
            server.tools().removeIf(any -> true);
            List.of(tools).forEach(server.tools()::addLast);
        });
    }

    private static List<CheckResult> entries(RunResults run) {
        return run.results().stream()
                .filter(result -> result.check().equals("tools.example"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-11-25", "2026-07-28"})
    void writtenAnswersAreGivenOnceAndInOrder(String revision) {
        RunResults run = with(delete)
                .run(OPTIONS.revisions(revision)
                        .calls(Workshop.callsFile(
                                "{'tool':'delete','answers':[{'action':'accept','content':{'name':'Ann'}}],'keep':{'said':'/content/0/text'}}",
                                "{'tool':'delete','answers':[{'action':'Accept','content':{'name':'${said}'}}],'expect':{'/content/0/text':'Deleted by Deleted by Ann'}}",
                                "{'tool':'delete','answers':[{'action':'accept'}]}",
                                "{'tool':'delete','answers':[{'action':'cancel'}],'outcome':'error'}")));

        assertThat(entries(run)).as("%s", run).hasSize(4).allMatch(entry -> entry.verdict() == Verdict.PASS);
        assertThat(answers).containsExactly("acceptAnn", "acceptDeleted by Ann", "acceptexample", "cancel");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-11-25", "2026-07-28"})
    void namedToolIsNeverAcceptedAndIsNoError(String revision) {
        RunResults run = with(delete).run(OPTIONS.revisions(revision).tool("delete"));

        assertThat(Reference.problems(run)).isEmpty();
        assertThat(answers).contains("decline", "cancel").noneMatch(answer -> answer.startsWith("accept"));
    }

    @Test
    void entryWithoutAnswersIsDeclinedAndSaysSo() {
        RunResults run = with(delete)
                .run(OPTIONS.revisions("2025-11-25")
                        .calls(Workshop.callsFile(
                                "{'tool':'delete'}", "{'tool':'delete','expect':{'/content/0/text':'Deleted'}}")));

        assertThat(entries(run)).extracting(CheckResult::verdict).containsExactlyInAnyOrder(Verdict.SKIP, Verdict.FAIL);
        assertThat(entries(run)).allMatch(entry -> entry.message().contains("\"answers\""));
        assertThat(answers).containsExactly("decline", "decline");
    }

    @Test
    void callThatWasGivenUpDoesNotGetAnothersConsent() {
        CountDownLatch secondHasBegun = new CountDownLatch(1);
        CountDownLatch firstHasAsked = new CountDownLatch(1);
        Tool late = Tool.of("late", "Asks when the next call runs.", run -> {
            Workers.await(secondHasBegun, 20_000);
            Json result = delete.body().apply(run);
            firstHasAsked.countDown();
            return result;
        });
        Tool next = Tool.of("next", "Waits for the other to ask.", run -> {
            secondHasBegun.countDown();
            Workers.await(firstHasAsked, 20_000);
            return Tool.text("Done");
        });

        with(late, next)
                .run(OPTIONS.timeout(Duration.ofSeconds(1))
                        .revisions("2025-11-25")
                        .calls(Workshop.callsFile(
                                "{'tool':'late'}", "{'tool':'next','answers':[{'action':'accept'}]}")));

        assertThat(answers).containsExactly("decline");
    }

    @Test
    void writtenCallRunsAsATaskOnce() {
        Workshop server = with(delete.withTaskSupport("required"));

        RunResults run = server.run(
                OPTIONS.revisions("2025-11-25")
                        .calls(
                                Workshop.callsFile(
                                        "{'tool':'delete','answers':[{'action':'accept','content':{'name':'Ann'}}],'expect':{'/content/0/text':'Deleted by Ann'}}")));

        assertThat(Reference.problems(run)).isEmpty();
        assertThat(Stream.of("tools.example", "tasks.list-complete", "tasks.result"))
                .allMatch(check -> Reference.result(run, check).verdict() == Verdict.PASS);
        assertThat(server.callsOf("delete")).hasSize(1);
    }

    @Test
    void writtenCallRunsAsATaskOfTheExtension() {
        RunResults run = Reference.run(
                OPTIONS.revisions("2026-07-28")
                        .calls(Workshop.callsFile(
                                "{'tool':'review','answers':[{'action':'accept','content':{'name':'Ann'}}],'expect':{'/content/0/text':'Ann reviewed'}}",
                                "{'tool':'echo'}")),
                "--variant",
                "task-extension");

        assertThat(entries(run)).as("%s", run).allMatch(entry -> entry.verdict() == Verdict.PASS);
    }

    @Test
    void taskThatNeverEndsFailsItsEntryAndIsCancelled() {
        Queue<String> requests = new ConcurrentLinkedQueue<>();
        Workshop server = new Workshop(InteractiveTools.offering(STUCK)
                .andThen(connection ->
                        connection.incoming().before(Call::isRequest, call -> requests.add(call.method()))));

        RunResults run = server.run(OPTIONS.timeout(Duration.ofSeconds(1))
                .revisions("2025-11-25")
                .only("tools.example")
                .calls(Workshop.callsFile("{'tool':'stuck'}", "{'tool':'echo'}")));

        assertThat(Reference.problems(run))
                .singleElement()
                .matches(entry ->
                        entry.verdict() == Verdict.FAIL && entry.message().contains("no new status"));
        assertThat(requests).containsOnlyOnce("tasks/cancel");
    }

    @Test
    void noFurtherTaskIsStartedOnceOneCannotBeEnded() {
        Workshop server = new Workshop(
                InteractiveTools.offering(STUCK).andThen(Edits.remove(Call::isOpening, "capabilities/tasks/cancel")));

        server.run(
                OPTIONS.timeout(Duration.ofSeconds(1)).revisions("2025-11-25").explore("stuck"));

        assertThat(server.callsOf("stuck")).hasSize(1);
    }

    @Test
    void crashAfterACallIsNotBlamedOnTheOpenSubscription() {
        Workshop server = new Workshop(connection -> {
            AtomicBoolean called = new AtomicBoolean();
            connection.crashOn(call -> !call.isToolCall() && called.get(), "an upload failed");
            connection.incoming().before(Call::isToolCall, call -> called.set(true));
        });

        RunResults run = server.run(OPTIONS.revisions("2026-07-28")
                .only("tools.example", "notification.list-changed")
                .calls(Workshop.callsFile("{'tool':'echo','arguments':{'text':'hi'}}")));

        assertThat(run.results())
                .filteredOn(result -> result.verdict() == Verdict.FAIL)
                .as("%s", run)
                .singleElement()
                .matches(entry -> entry.message().contains("After tools/call \"echo\""));
    }

    @ParameterizedTest
    @CsvSource({"STDIO,2025-11-25", "STDIO,2026-07-28", "HTTP,2025-11-25", "HTTP,2026-07-28"})
    void notificationsAreListenedForAndOneThatIsMissingFails(TransportKind transport, String revision) {
        RunResults run = Reference.run(
                transport,
                OPTIONS.timeout(Duration.ofSeconds(2))
                        .revisions(revision)
                        .calls(
                                Workshop.callsFile(
                                        "{'tool':'publish','notifies':['notifications/tools/list_changed','notifications/resources/updated']}",
                                        "{'tool':'publish','notifies':[{'method':'notifications/resources/updated','uri':'reference://notes/welcome'}]}",
                                        "{'name':'prompts','tool':'publish','notifies':['notifications/prompts/list_changed']}")),
                "--variant",
                "interactive");

        assertThat(run.results())
                .filteredOn(result -> result.verdict() == Verdict.FAIL)
                .as("%s", run)
                .singleElement()
                .matches(entry -> entry.message().contains("had to cause notifications/prompts/list_changed"));
        assertThat(Reference.result(run, "notification.list-changed").verdict()).isEqualTo(Verdict.PASS);
    }
}
