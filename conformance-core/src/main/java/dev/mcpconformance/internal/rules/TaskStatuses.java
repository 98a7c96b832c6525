package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.ledger.Interaction;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.TaskState;
import java.util.Optional;

/** Follows the status of each task. One status is known to come after another only if it was asked for after that had arrived. */
final class TaskStatuses implements Observer {
    /** The reply that first showed that a task had ended. */
    private record End(Exchange request, Message reply, String status) {
        boolean cameBefore(Exchange later) {
            return reply.frame().nanos() < later.sent().nanos();
        }
    }

    private final RuleContext context;
    private final Recent<Interaction, End> ends = new Recent<>();
    private final Recent<JsonNode, Interaction> byProgressToken = new Recent<>();
    private final Recent<Interaction, Message> questions = new Recent<>();

    TaskStatuses(RuleContext context) {
        this.context = context;
    }

    @Override
    public void asked(InputRequest request) {
        request.call()
                .filter(call -> request.needsAChoice() && call.startedTask().isPresent())
                .ifPresent(call -> questions.put(call.interaction(), request.message()));
    }

    @Override
    public void paired(Exchange request, Message reply) {
        if (request.startedTask().isPresent()) {
            byProgressToken.put(request.params().path("_meta").path("progressToken"), request.interaction());
        }
        if (!TaskRules.isAboutATask(request, reply) || request.method().equals("tasks/result")) {
            return;
        }
        context.judged();
        Optional<End> end = ends.get(request.interaction()).filter(known -> known.cameBefore(request));
        Optional<TaskState> task = TaskState.of(reply.result())
                .filter(shown -> shown.id().equals(request.params().path("taskId")));
        if (request.method().equals("tasks/cancel")) {
            judgeCancel(request, reply, end, task);
        } else {
            task.ifPresent(shown -> judgePoll(request, shown, end));
        }
        task.filter(shown -> shown.hasEnded() && ends.get(request.interaction()).isEmpty())
                .ifPresent(shown -> ends.put(request.interaction(), new End(request, reply, shown.status())));
    }

    private void judgeCancel(Exchange cancel, Message reply, Optional<End> end, Optional<TaskState> task) {
        if (end.isPresent() && !reply.hasErrorCode(ErrorCode.INVALID_PARAMS)) {
            fail(
                    "tasks.cancel-terminal",
                    "The task was already " + end.get().status() + ". Refuse to cancel it, with error -32602.",
                    end.get().request(),
                    cancel);
        } else if (task.filter(shown -> !shown.is("cancelled")).isPresent()) {
            fail(
                    "tasks.cancel-status",
                    "The task is " + Json.describe(task.get().json().path("status"))
                            + " in the reply to tasks/cancel. Set it to cancelled first, or refuse with error -32602 if it has ended.",
                    cancel);
        }
    }

    private void judgePoll(Exchange poll, TaskState task, Optional<End> end) {
        end.filter(known -> !task.is(known.status()))
                .ifPresent(known -> fail(
                        known.status().equals("cancelled") ? "tasks.cancel-status" : "tasks.transitions",
                        "The task was " + known.status() + ", and then its status is "
                                + Json.describe(task.json().path("status"))
                                + ". Once it has ended, let nothing change it, not even work that goes on.",
                        known.request(),
                        poll));
        boolean waitedAllAlong = poll.isWaitingForTheClient()
                && questions
                        .get(poll.interaction())
                        .filter(question ->
                                question.frame().nanos() < poll.sent().nanos())
                        .isPresent();
        if (task.is("working") && waitedAllAlong) {
            context.report(TaskRules.finding(
                    Verdict.WARN,
                    "tasks.input-required",
                    "The task waits for an answer and shows working, so a client that only polls never fetches the question. Set it to input_required meanwhile.",
                    poll));
        } else if (task.is("failed")
                && task.json().path("statusMessage").asText().isBlank()) {
            context.report(TaskRules.finding(
                            Verdict.WARN,
                            "tasks.failed-message",
                            "The task has failed, and no statusMessage says why.",
                            poll)
                    .asAdvice());
        }
    }

    @Override
    public void received(Frame frame) {
        for (Message message : frame.messages()) {
            if (message.method().equals("notifications/progress")
                    && message.params().has("progressToken")) {
                byProgressToken
                        .get(message.params().path("progressToken"))
                        .flatMap(ends::get)
                        // Work may take a moment to notice that it was cancelled.
                        .filter(end -> Order.isCertain(end.reply().frame(), frame)
                                && !end.request().method().equals("tasks/cancel"))
                        .ifPresent(end -> context.report(TaskRules.finding(
                                        Verdict.FAIL,
                                        "tasks.progress-token",
                                        "This progress came after the task was " + end.status()
                                                + ". Send the last progress first.",
                                        end.request())
                                .with(Exhibits.received(frame))));
            }
        }
    }

    private void fail(String requirement, String cause, Exchange... requests) {
        context.report(TaskRules.finding(Verdict.FAIL, requirement, cause, requests));
    }
}
