package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.TaskState;
import java.time.Duration;

/** Judges a server that has its client run an elicitation or a sampling as a task. */
final class RequestedTasks implements Observer {
    /** One early poll is usual, and the network can bunch two more. */
    private static final int MOST_HASTY_POLLS = 3;

    private final RuleContext context;
    private final Recent<Id, InputRequest> requested = new Recent<>();

    /** For each task that is still running, when the server may next poll it. */
    private final Recent<JsonNode, Long> nextPolls = new Recent<>();

    private int hastyPolls;

    RequestedTasks(RuleContext context) {
        this.context = context;
    }

    @Override
    public void asked(InputRequest request) {
        if (request.needsAChoice() && request.params().hasNonNull("task")) {
            context.judged();
            if (request.becomesATask()) {
                requested.put(request.message().id(), request);
            } else {
                context.report(context.about(
                                request,
                                Verdict.WARN,
                                "The request asks to be run as a task, which the client did not declare, so it answers with a plain result. Look at its capabilities first.")
                        .breaking("tasks.requestor-capability"));
            }
        } else if (request.method().equals("tasks/get")) {
            long now = request.message().frame().nanos();
            if (nextPolls
                            .get(request.params().path("taskId"))
                            .filter(due -> now < due)
                            .isPresent()
                    && ++hastyPolls > MOST_HASTY_POLLS) {
                context.report(context.about(
                                request,
                                Verdict.WARN,
                                "The server polls a task of the client far more often than its pollInterval allows. Wait that long between polls.")
                        .asAdvice()
                        .breaking("tasks.requestor-polling"));
            }
        }
    }

    @Override
    public void sent(Exchange exchange) {
        if (exchange.kind() == Exchange.Kind.RESPONSE) {
            JsonNode result = exchange.sent().json().path("result");
            TaskState.startedBy(result)
                    .or(() -> TaskState.of(result))
                    .ifPresent(task -> nextPolls.put(
                            task.id(),
                            exchange.sent().nanos()
                                    + task.pollInterval()
                                                    .filter(any -> task.isRunning())
                                                    .orElse(Duration.ZERO)
                                                    .toNanos()
                                            / 2));
        }
    }

    @Override
    public void received(Frame frame) {
        for (Message message : frame.messages()) {
            if (message.method().equals("notifications/cancelled")) {
                requested
                        .get(Id.from(message.params().path("requestId")))
                        .ifPresent(request -> context.report(context.about(
                                        request,
                                        Verdict.FAIL,
                                        "The server cancelled a task with notifications/cancelled, which leaves it running. Use tasks/cancel.")
                                .with(Exhibits.received(frame))
                                .breaking("tasks.requestor-cancel")));
            }
        }
    }
}
