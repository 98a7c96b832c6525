package dev.mcpconformance.internal.checks.tools;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.PendingCall;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.survey.Examples;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.TaskState;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Starts tasks, and leaves none running. The rules judge most of what they show. */
public final class RunningTaskChecks {
    public static final List<Check> ALL = List.of(
            check("tasks.call", "A task can be started, polled and fetched")
                    .detail(
                            "Then fetches it again, and tries to cancel it. A task that asks for input is polled while it waits.")
                    .verifies("response.one-per-request")
                    .in(revision -> revision == Revision.V2025_11_25)
                    .steersCalls()
                    .run(server -> {
                        List<PendingCall> written = written(server).toList();
                        written.forEach(task -> afterTheEnd(server, task));
                        server.eachInTime(
                                written.isEmpty()
                                        ? calls(server)
                                        : server.survey().tools().tasks(),
                                call -> follow(server, call));
                    }),
            check("tasks.cancel", "A task that is cancelled stays so")
                    .detail("Looks again when a second task of the same call has ended.")
                    .enforces("tasks.cancel-status")
                    .steersCalls()
                    .run(server -> {
                        TaskChecks.require(server, "cancel");
                        server.eachInTime(calls(server), call -> cancel(server, call));
                    }),
            check("tasks.param-wins", "A request about a task goes by its taskId, whatever its _meta says")
                    .enforces("tasks.param-wins")
                    .steersCalls()
                    .run(server -> withATask(server, task -> misleadByMeta(server, task))),
            check("tasks.list-complete", "tasks/list has each task that can be fetched")
                    .enforces("tasks.list-complete", "tasks.list-next-cursor")
                    .steersCalls()
                    .run(server -> {
                        TaskChecks.require(server, "list");
                        withATask(server, task -> {
                            Exchange page = search(server, task);
                            if (page.result().path("tasks").isArray()
                                    && !page.result().hasNonNull("nextCursor")
                                    && !lists(page, task)
                                    && exists(task)) {
                                server.report(Faults.failure(
                                        "tasks/get gives this task, and tasks/list ends without it. List each task, and give nextCursor on every page but the last.",
                                        task.first(),
                                        page));
                            }
                        });
                    }),
            check(
                            "tasks.list-needs-identity",
                            "A client without credentials does not see another's tasks in tasks/list")
                    .enforces("tasks.list-needs-identity")
                    .over(TransportKind.HTTP, TransportKind.SSE)
                    .steersCalls()
                    .run(server -> {
                        TaskChecks.require(server, "list");
                        if (server.session().http().mayHaveCredentials()) {
                            throw Halt.notApplicable("Both of the kit's clients would have the same credentials.");
                        }
                        withATask(
                                server,
                                task -> Optional.of(search(server.anotherClient(), task))
                                        .filter(page -> lists(page, task))
                                        .ifPresent(page -> server.report(Faults.warning(
                                                "A second client, with no credentials, was shown the task of the first, and can so fetch its result. List only a caller's own tasks, or do not declare tasks.list.",
                                                task.first(),
                                                page))));
                    }));

    private RunningTaskChecks() {}

    private static List<Input> calls(Probe server) {
        TaskChecks.requireForTools(server);
        List<Input> calls = server.survey().tools().tasks();
        if (calls.isEmpty()) {
            throw server.survey().tools().lacking("No call that may be repeated runs as a task.");
        }
        return calls;
    }

    /** A call that may be made only once has left a task that can still be looked at. */
    private static Stream<PendingCall> written(Probe server) {
        return server.survey().examples().stream()
                .flatMap(turn ->
                        turn instanceof Examples.Made made && made.call().isAnsweredInTime()
                                ? Stream.of(made.call().call())
                                : Stream.empty())
                .filter(call -> call.startedTask().isPresent())
                .flatMap(call -> server.resume(call).stream())
                .filter(RunningTaskChecks::exists);
    }

    private static PendingCall start(Probe server, Input call) {
        PendingCall task = server.hold(call);
        Exchange reply = task.awaitReply();
        if (reply.startedTask().isEmpty()) {
            task.answer(call.answers());
        }
        return task;
    }

    private static void follow(Probe server, Input call) {
        PendingCall task = start(server, call);
        Question question = call.question().orElseThrow();
        if (task.first().startedTask().isEmpty()) {
            boolean isRefusedAsATask = task.first()
                    .reply()
                    .filter(reply -> reply.hasErrorCode(ErrorCode.METHOD_NOT_FOUND)
                            || reply.hasErrorCode(ErrorCode.INVALID_REQUEST))
                    .isPresent();
            if (isRefusedAsATask) {
                server.report(Faults.warning(
                                "The tool declares taskSupport, and refused to run as a task. Start one, or do not declare that.",
                                task.first())
                        .about(question.name()));
            }
            return;
        }
        task.answer(call.answers());
        Exchange result = task.finish();
        if (result.isAnsweredInTime() && !result.isCancelled()) {
            afterTheEnd(server, task);
            if (result.interaction().hasAsked(InputRequest::needsAChoice)) {
                pollWhileItWaits(server, call);
            }
        } else if (result.isCancelled() && result.waited().isPresent()) {
            server.report(Faults.silentTask(result).about(question.name()));
        }
    }

    private static void afterTheEnd(Probe server, PendingCall task) {
        if (poll(task).filter(TaskState::hasEnded).isPresent()) {
            task.ask(about(task, "result"));
            if (TaskChecks.declares(server, "cancel")) {
                task.ask(about(task, "cancel"));
            }
        }
    }

    private static void pollWhileItWaits(Probe server, Input call) {
        PendingCall task = start(server, call);
        if (task.first().startedTask().isPresent()) {
            Session session = server.session();
            Exchange result = task.send(about(task, "result"));
            if (session.waitUntil(
                    () -> task.isWaiting() || session.isOver(result),
                    server.waits().timeout())) {
                // The status may be stored just after the question is sent, and a server that is waiting may be deaf.
                session.idle(server.waits().quiet());
                Exchange poll = task.send(about(task, "get"));
                session.waitUntil(() -> session.isOver(poll), server.waits().brief());
            }
            task.answer(call.answers());
            task.finish();
        }
    }

    private static void cancel(Probe server, Input call) {
        PendingCall task = start(server, call);
        if (task.first().startedTask().isEmpty()) {
            return;
        }
        Exchange cancel = task.ask(about(task, "cancel"));
        task.answer(call.answers());
        if (cancel.isSuccess()) {
            server.ask(call.having(Trait.of(
                    "the next task after one was cancelled",
                    "The work of the cancelled task may go on, so catch what it throws when it stores its result.")));
            server.session().idle(server.waits().quiet());
            poll(task);
        } else if (cancel.isAnswered()
                && poll(task).filter(TaskState::isRunning).isPresent()) {
            server.report(Faults.failure(
                            "The server declares tasks.cancel, and refused to cancel a task that went on running. Set it to cancelled, and answer with the task.",
                            cancel)
                    .about(cancel.name()));
            task.finish();
        }
    }

    private static void misleadByMeta(Probe server, PendingCall task) {
        Session session = server.session();
        Exchange poll = task.send(
                about(task, "get").withMeta(MetaKey.RELATED_TASK, Json.object().put("taskId", "no-such-task")));
        session.waitUntil(() -> session.isOver(poll), server.waits().brief());
        if (exists(task) && !shows(poll, task) && !poll.wasTurnedAway()) {
            server.report(Faults.failure(
                            "tasks/get "
                                    + (poll.isAnswered()
                                            ? "did not give the task that params.taskId names"
                                            : "got no reply")
                                    + " when its _meta named another task, and is served without that. Ignore the _meta here.",
                            poll)
                    .asInferred());
        }
        if (!session.isOver(poll) && session.isUsable()) {
            server.send(List.of(session.cancellationOf(poll)));
        }
    }

    /** A task of its own is then left to end if it is quick, so that what a cancellation does shows under that check. */
    static void withATask(Probe server, Consumer<PendingCall> body) {
        Optional<PendingCall> written = written(server).findFirst();
        if (written.isPresent()) {
            body.accept(written.get());
            return;
        }
        Input call = calls(server).get(0).waiting(Input.Patience.BRIEF_THEN_CANCEL);
        PendingCall task = start(server, call);
        if (task.first().startedTask().isEmpty()) {
            throw Halt.notApplicable("The server started no task.");
        }
        try {
            body.accept(task);
        } finally {
            task.answer(call.answers());
            task.finish();
        }
    }

    /** The page that has the task, or else the last. */
    static Exchange search(Probe client, PendingCall task) {
        Exchange page = client.ask(Question.of("tasks/list"));
        for (int pages = 1;
                !lists(page, task)
                        && page.result().path("nextCursor").isTextual()
                        && pages < client.survey().limits().pages();
                pages++) {
            page = client.ask(Question.of(
                    "tasks/list", Json.object().set("cursor", page.result().path("nextCursor"))));
        }
        return page;
    }

    static boolean lists(Exchange page, PendingCall task) {
        return Json.elements(page.result().path("tasks"))
                .anyMatch(listed -> listed.path("taskId").equals(stateOf(task).id()));
    }

    static boolean shows(Exchange poll, PendingCall task) {
        return poll.result().path("taskId").equals(stateOf(task).id());
    }

    private static boolean exists(PendingCall task) {
        return poll(task).filter(now -> now.id().equals(stateOf(task).id())).isPresent();
    }

    static Optional<TaskState> poll(PendingCall task) {
        return TaskState.of(task.ask(about(task, "get")).result());
    }

    static Question about(PendingCall task, String operation) {
        return Question.of("tasks/" + operation, stateOf(task).asParams());
    }

    private static TaskState stateOf(PendingCall task) {
        return task.first().startedTask().orElseThrow();
    }
}
