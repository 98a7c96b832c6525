package dev.mcpconformance.internal.rules;

import static dev.mcpconformance.internal.rules.Rule.rule;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;

/** The tasks of 2025-11-25. */
final class TaskRules {
    static final String NO_TASK = "No task was started.";

    static final List<Rule> ALL = List.of(
            onTasks("tasks.create-result", "A call that asks for a task gets a new one, at once")
                    .enforces("tasks.create-result", "tasks.id", "tasks.initial-status", "tasks.create-prompt")
                    .observes(NewTasks::new),
            onTasks("tasks.status", "A task's status is true, and never changes once it has ended")
                    .enforces(
                            "tasks.transitions",
                            "tasks.cancel-status",
                            "tasks.cancel-terminal",
                            "tasks.input-required",
                            "tasks.failed-message",
                            "tasks.progress-token")
                    .observes(TaskStatuses::new),
            onTasks("tasks.result", "tasks/result waits for the end, and gives what the call would have given")
                    .enforces("tasks.result-blocks", "tasks.result-same")
                    .observes(TaskResults::new),
            onTasks("tasks.related-meta", "What belongs to a task names it in _meta, unless it has a taskId")
                    .enforces("tasks.related-meta", "tasks.related-meta-omitted", "tasks.status-meta-omitted")
                    .observes(RelatedTasks::new),
            onTasks("tasks.get-no-sse", "A poll of a task is answered as plain JSON")
                    .enforces("tasks.get-no-sse")
                    .over(TransportKind.HTTP)
                    .onAnswers(
                            answer -> answer.request().method().equals("tasks/get") && answer.isResult(),
                            (answer, context) -> {
                                if (answer.reply()
                                        .frame()
                                        .carrier()
                                        .filter(HttpResponse::isEventStream)
                                        .isPresent()) {
                                    context.report(answer.warn(
                                                    "The poll was answered with an event stream. Answer it as application/json where you can.")
                                            .asAdvice());
                                }
                            }),
            rule(
                            "tasks.requestor",
                            "The server asks for a task only where the client declared that, and polls and cancels it as one")
                    .enforces("tasks.requestor-capability", "tasks.requestor-cancel", "tasks.requestor-polling")
                    .fedBy("tasks.")
                    .whenNoToolShowsIt("The server asked the client to run no task.")
                    .observes(RequestedTasks::new));

    private TaskRules() {}

    private static Rule.Builder onTasks(String id, String title) {
        return rule(id, title).fedBy("tasks.").whenNoToolShowsIt(NO_TASK).judgesUse();
    }

    /** Whether the reply is surely the one to this request, which asks about a task that the client has started. */
    static boolean isAboutATask(Exchange request, Message reply) {
        return request.method().startsWith("tasks/")
                && request.isFollowUp()
                && reply.isIntact()
                && reply.id().equals(request.id());
    }

    /** A finding on these requests about one task, with its tool as the subject. */
    static Finding finding(Verdict verdict, String requirement, String cause, Exchange... requests) {
        return Finding.of(verdict, cause, Exhibits.of(requests))
                .about(requests[0].name())
                .showing(Symptom.OTHER, requirement)
                .breaking(requirement);
    }
}
