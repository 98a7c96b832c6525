package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Interaction;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.shape.Mismatch;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.TaskState;
import java.util.Optional;

/** Holds what tasks/result gives against the task's status, and against what it gave before. */
final class TaskResults implements Observer {
    private final RuleContext context;
    private final Recent<Interaction, Exchange> results = new Recent<>();

    TaskResults(RuleContext context) {
        this.context = context;
    }

    @Override
    public void paired(Exchange request, Message reply) {
        if (!TaskRules.isAboutATask(request, reply)
                || request.isCancelled()
                || (reply.isError() && ToolErrors.isLimit(reply))) {
            return;
        }
        Optional<Exchange> result = results.get(request.interaction());
        if (request.method().equals("tasks/result")) {
            context.judged();
            result.ifPresentOrElse(
                    first -> judgeRepeat(first, request, reply), () -> results.put(request.interaction(), request));
        } else if (request.method().equals("tasks/get")) {
            result.filter(first ->
                            replyTo(first).frame().nanos() < request.sent().nanos())
                    .ifPresent(first -> TaskState.of(reply.result()).ifPresent(task -> judge(first, request, task)));
        }
    }

    private void judge(Exchange result, Exchange poll, TaskState task) {
        Message reply = replyTo(result);
        if (task.isRunning()) {
            fail(
                    "tasks.result-blocks",
                    "tasks/result was answered while the task was still " + task.status()
                            + ". Hold the reply until the task has ended.",
                    result,
                    poll);
        } else if (task.is("completed") && reply.isError()) {
            fail(
                    "tasks.result-same",
                    "The task has completed, and tasks/result gave " + ToolErrors.quote(reply)
                            + ". Give the result of the call, or set a task that ends in an error to failed.",
                    result,
                    poll);
        } else if (task.is("completed") && reply.result().path("isError").asBoolean()) {
            context.report(Finding.warn(
                            "The result has isError, and the task shows completed. Set such a task to failed.",
                            Exhibits.of(result, poll))
                    .about(result.name())
                    .asAdvice()
                    .breaking());
        } else if (task.is("failed") && reply.isSuccess()) {
            Finding success = TaskRules.finding(
                    Verdict.FAIL,
                    "tasks.result-same",
                    "The task has failed, and tasks/result gave a success. Give the error of the call, or its result with isError.",
                    result,
                    poll);
            // An empty result has no content either, and a report shows the two as one.
            JsonNode content = reply.result().path("content");
            context.report(
                    content.isMissingNode()
                            ? success.showing(Symptom.SHAPE, Mismatch.habit("/result/content", content))
                            : success);
        }
    }

    /** A task whose ttl is over may be gone. */
    private void judgeRepeat(Exchange first, Exchange again, Message reply) {
        JsonNode ttl = again.interaction().task().orElseThrow().json().path("ttl");
        boolean mayHaveExpired = reply.isError()
                && ttl.isNumber()
                && again.call().timeUntil(reply).toMillis() >= ttl.asLong();
        if (!mayHaveExpired && !payload(replyTo(first)).equals(payload(reply))) {
            fail(
                    "tasks.result-same",
                    "tasks/result gave another answer the second time. Store what the call returned, and keep it until the ttl is over.",
                    first,
                    again);
        }
    }

    private static JsonNode payload(Message reply) {
        return reply.answer() instanceof ObjectNode answer ? answer.deepCopy().without("_meta") : reply.answer();
    }

    private static Message replyTo(Exchange request) {
        return request.reply().orElseThrow();
    }

    private void fail(String requirement, String cause, Exchange... requests) {
        context.report(TaskRules.finding(Verdict.FAIL, requirement, cause, requests));
    }
}
