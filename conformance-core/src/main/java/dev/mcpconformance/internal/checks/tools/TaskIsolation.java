package dev.mcpconformance.internal.checks.tools;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.checks.tools.RunningTaskChecks.about;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.auth.Gate;
import dev.mcpconformance.internal.checks.http.OwnRequests;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.PendingCall;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A task belongs to the user who started it. Another user tries every way to it, from a session of their own and from the owner's. */
public final class TaskIsolation {
    public static final Check CHECK = check(
                    "tasks.auth-isolation", "One user cannot get, list, cancel or fetch another's task")
            .detail("Runs when the server trusts the kit's issuer.")
            .enforces("tasks.auth-isolation")
            .over(TransportKind.HTTP, TransportKind.SSE)
            .steersCalls()
            .run(TaskIsolation::run);

    private final Probe owner;
    private final Probe intruder;
    private final UnaryOperator<Headers> asIntruder;

    private TaskIsolation(Probe owner, Probe intruder, UnaryOperator<Headers> asIntruder) {
        this.owner = owner;
        this.intruder = intruder;
        this.asIntruder = asIntruder;
    }

    private static void run(Probe server) {
        TaskChecks.requireForTools(server);
        String token = Gate.mint(server).ofAnotherUser();
        UnaryOperator<Headers> asIntruder = headers -> headers.with(Headers.AUTHORIZATION, "Bearer " + token);
        if (!OwnRequests.attempt(
                        server, OwnRequests.opening(server, server.survey().revision(), asIntruder))
                .isSuccess()) {
            throw Halt.notApplicable("The server lets in no second user.");
        }
        List<PendingCall> started = new ArrayList<>();
        TaskIsolation isolation =
                new TaskIsolation(server, server.anotherClient(http -> http.useToken(token)), asIntruder);
        RunningTaskChecks.withATask(server, task -> {
            started.add(task);
            isolation.lookAt(task);
        });
        // A result is waited for until the task has ended, so it is asked for only then.
        started.stream()
                .filter(task ->
                        RunningTaskChecks.poll(task).filter(TaskState::hasEnded).isPresent())
                .forEach(task -> isolation.tryOn(task, "result", Exchange::isSuccess, "fetched its result"));
    }

    private void lookAt(PendingCall task) {
        tryOn(task, "get", poll -> RunningTaskChecks.shows(poll, task), "got its state");
        if (TaskChecks.declares(owner, "list")) {
            Optional.of(RunningTaskChecks.search(intruder, task))
                    .filter(page -> RunningTaskChecks.lists(page, task))
                    .ifPresent(page -> report(task, page, "was shown it in tasks/list"));
        }
        // The task of a call that the user wrote is not put at risk.
        if (TaskChecks.declares(owner, "cancel") && !task.first().sent().isSentBy(Label.WRITTEN)) {
            tryOn(task, "cancel", cancel -> RunningTaskChecks.shows(cancel, task), "cancelled it");
        }
    }

    private void tryOn(PendingCall task, String operation, Predicate<Exchange> hasReachedIt, String what) {
        Input request = Input.of(about(task, operation))
                .withHeaders(asIntruder)
                .invalid("a request about the task of another user");
        for (Probe client : List.of(intruder, owner)) {
            if (!owner.hasFound()) {
                Optional.of(client.ask(request))
                        .filter(hasReachedIt)
                        .ifPresent(sent -> report(
                                task,
                                sent,
                                what + (client.equals(owner) ? ", by using the first user's session" : "")));
            }
        }
    }

    private void report(PendingCall task, Exchange intrusion, String what) {
        owner.report(Faults.failure(
                "One user started a task, and another with a token of their own " + what
                        + ". Keep the token's sub with each task, and treat the task as unknown to any other.",
                task.first(),
                intrusion));
    }
}
