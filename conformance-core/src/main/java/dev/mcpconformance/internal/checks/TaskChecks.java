package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;

/** What can be seen of tasks without starting one. */
final class TaskChecks {
    static final List<Check> ALL = List.of(
            check("tasks.undeclared-ignored", "params.task is ignored where tasks are not declared for tool calls")
                    .enforces("tasks.undeclared-ignored")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        if (server.session()
                                .capabilities()
                                .at("/tasks/requests/tools/call")
                                .isObject()) {
                            throw Halt.notApplicable("The server declares tasks for tool calls.");
                        }
                        server.requireCapability("tools");
                        server.provoke(
                                server.survey().on(CodePath.TOOL_RESULT).question(),
                                request -> request.withObject("/params/task").put("ttl", 1000),
                                "a call with params.task",
                                call -> call.reply()
                                        .filter(reply -> reply.isError()
                                                || reply.result().has("task"))
                                        .map(reply -> Finding.warn(
                                                        "The server does not declare tasks for tool calls, and did not run this one as usual. Ignore params.task.",
                                                        Exhibits.of(call))
                                                .asAdvice()
                                                .breaking("tasks.undeclared-ignored")));
                    }),
            check("tasks.list", "tasks/list is answered where it is declared")
                    .enforces("tasks.list-result")
                    .run(server -> {
                        require(server, "list");
                        Sampling.requireMethod(server, server.ask(Question.of("tasks/list")), "tasks.list");
                    }),
            check("tasks.invalid-cursor", "tasks/list with a cursor that the server never gave gets error -32602")
                    .enforces("tasks.invalid-cursor")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        require(server, "list");
                        refusal("a cursor of tasks that it never gave", "tasks.invalid-cursor")
                                .provoke(
                                        server,
                                        Question.of("tasks/list", Json.object().put("cursor", "not a cursor!")));
                    }),
            check("tasks.unknown-id", "A task that does not exist gets error -32602")
                    .enforces("tasks.unknown-id")
                    .run(server -> {
                        server.requireCapability("tasks");
                        for (String operation : declares(server, "cancel")
                                ? List.of("get", "result", "cancel")
                                : List.of("get", "result")) {
                            refusal("a task that does not exist", "tasks.unknown-id")
                                    .ask(
                                            server,
                                            Question.of(
                                                    "tasks/" + operation,
                                                    Json.object().put("taskId", "no-such-task")));
                        }
                    }));

    private TaskChecks() {}

    private static Refusal refusal(String what, String requirement) {
        return Refusal.of(what, ErrorCode.INVALID_PARAMS).requiredBy(requirement);
    }

    private static boolean declares(Probe server, String operation) {
        return server.session().capabilities().path("tasks").hasNonNull(operation);
    }

    private static void require(Probe server, String operation) {
        if (!declares(server, operation)) {
            throw Halt.notApplicable("The server does not declare tasks." + operation + ".");
        }
    }
}
