package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import java.util.Optional;

/** Judges the related-task key of _meta, by which a client tells which task a message belongs to. */
final class RelatedTasks implements Observer {
    private final RuleContext context;
    private final Recent<JsonNode, Exchange> byProgressToken = new Recent<>();

    RelatedTasks(RuleContext context) {
        this.context = context;
    }

    @Override
    public void paired(Exchange request, Message reply) {
        if (request.startedTask().isPresent()) {
            byProgressToken.put(request.params().path("_meta").path("progressToken"), request);
        }
        if (!TaskRules.isAboutATask(request, reply) || !reply.result().isObject()) {
            return;
        }
        context.judged();
        if (request.method().equals("tasks/result")) {
            problemWith(reply.result(), request.call(), "result")
                    .ifPresent(cause ->
                            context.report(TaskRules.finding(Verdict.FAIL, "tasks.related-meta", cause, request)));
        } else if (!relatedTask(reply.result()).isMissingNode()) {
            context.report(TaskRules.finding(Verdict.WARN, "tasks.related-meta-omitted", needless("result"), request)
                    .asAdvice());
        }
    }

    @Override
    public void asked(InputRequest request) {
        request.call()
                .filter(call -> request.needsAChoice()
                        && call.startedTask().isPresent()
                        && request.candidates().size() == 1)
                .flatMap(call -> problemWith(request.params(), call, "request"))
                .ifPresent(cause -> context.report(
                        context.about(request, Verdict.FAIL, cause).breaking("tasks.related-meta")));
    }

    @Override
    public void received(Frame frame) {
        for (Message message : frame.messages()) {
            if (message.method().equals("notifications/tasks/status")
                    && !relatedTask(message.params()).isMissingNode()) {
                context.report(Finding.warn(
                                needless("notification"), context.negotiated().exhibits(message))
                        .at(message.method())
                        .asAdvice()
                        .breaking("tasks.status-meta-omitted"));
            } else if (message.method().equals("notifications/progress")
                    && message.params().has("progressToken")) {
                // Its token already tells a client whose it is, so no client suffers.
                byProgressToken
                        .get(message.params().path("progressToken"))
                        .ifPresent(call -> problemWith(message.params(), call, "progress")
                                .ifPresent(cause -> context.report(
                                        TaskRules.finding(Verdict.WARN, "tasks.related-meta", cause, call)
                                                .with(Exhibits.received(frame))
                                                .asAdvice())));
            }
        }
    }

    private static JsonNode relatedTask(JsonNode paramsOrResult) {
        return paramsOrResult.path("_meta").path(MetaKey.RELATED_TASK);
    }

    private static Optional<String> problemWith(JsonNode paramsOrResult, Exchange call, String what) {
        JsonNode named = relatedTask(paramsOrResult).path("taskId");
        return Optional.of(
                        "The " + what + " of a task " + (named.isMissingNode() ? "does not name it" : "names another")
                                + ". Put its taskId into _meta, under " + MetaKey.RELATED_TASK + ".")
                .filter(any -> !named.equals(call.startedTask().orElseThrow().id()));
    }

    private static String needless(String what) {
        return "The " + what + " has its own taskId, so leave " + MetaKey.RELATED_TASK + " out of its _meta.";
    }
}
