package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.TaskState;
import java.time.Duration;

/** Judges the reply to a call that asks to be run as a task. */
final class NewTasks implements Observer {
    private static final Duration SLOW = Duration.ofMillis(500);
    private static final Duration RIGHT_AFTER = Duration.ofMillis(200);

    private final RuleContext context;
    private final Recent<JsonNode, Exchange> starters = new Recent<>();

    NewTasks(RuleContext context) {
        this.context = context;
    }

    @Override
    public void paired(Exchange request, Message reply) {
        if (request.replies().size() == 1) {
            request.startedTask().ifPresent(task -> judge(request, task));
        }
        if (TaskRules.isAboutATask(request, reply) && request.method().equals("tasks/result")) {
            judgePromptness(request.call(), reply);
        }
    }

    private void judge(Exchange call, TaskState task) {
        context.judged();
        starters.put(task.id(), call)
                .ifPresent(earlier -> context.report(TaskRules.finding(
                        Verdict.FAIL,
                        "tasks.id",
                        "Two tasks have this id, so a client gets one's result for the other. Make a random id for each.",
                        earlier,
                        call)));
        // A task that has been updated may have moved on before its first reply was written.
        if (!task.is("working")
                && (task.isRunning() || task.hasEnded())
                && task.json().path("createdAt").equals(task.json().path("lastUpdatedAt"))) {
            context.report(TaskRules.finding(
                    Verdict.FAIL,
                    "tasks.initial-status",
                    "The new task is " + task.status() + ". Each begins as working.",
                    call));
        }
    }

    private void judgePromptness(Exchange call, Message result) {
        if (call.latency().compareTo(SLOW) > 0
                && call.timeUntil(result).minus(call.latency()).compareTo(RIGHT_AFTER) < 0) {
            context.report(TaskRules.finding(
                            Verdict.WARN,
                            "tasks.create-prompt",
                            "The task was reported only when its work was done, so the client waited as for any call. Answer first, and work in the background.",
                            call)
                    .asInferred());
        }
    }

    @Override
    public void settled(Exchange request) {
        context.answers()
                .settled()
                .filter(answer -> request.params().has("task")
                        && answer.isToolResult()
                        && answer.reply().isSuccess())
                .filter(answer -> context.answers().tools().takesTasks(request.name())
                        && context.negotiated()
                                .serverCapabilities()
                                .filter(declared -> declared.at("/tasks/requests/tools/call")
                                        .isObject())
                                .isPresent())
                .ifPresent(answer -> context.report(TaskRules.finding(
                        Verdict.FAIL,
                        "tasks.create-result",
                        "The tool declares taskSupport, and its result has no task. Answer a call that has params.task with {\"task\": {…}}.",
                        request)));
    }
}
