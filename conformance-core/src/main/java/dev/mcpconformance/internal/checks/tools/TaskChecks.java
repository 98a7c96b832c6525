package dev.mcpconformance.internal.checks.tools;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.Refusal;
import dev.mcpconformance.internal.checks.features.Sampling;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.survey.Route;
import dev.mcpconformance.internal.survey.ToolSurvey;
import dev.mcpconformance.internal.wire.Json;
import java.util.List;

/** Requests about tasks that do not exist, or that must not be started. */
public final class TaskChecks {
    public static final List<Check> ALL = List.of(
            check("tasks.undeclared-ignored", "params.task is ignored where tasks are not declared for tool calls")
                    .enforces("tasks.undeclared-ignored")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        if (server.survey().runsToolsAsTasks()) {
                            throw Halt.notApplicable("The server declares tasks for tool calls.");
                        }
                        server.survey().require("tools");
                        server.expect(
                                server.ask(Input.of(server.survey()
                                                .require(Route.TOOL_RESULT)
                                                .question())
                                        .edited(request -> request.withObject("/params/task")
                                                .put("ttl", 1000))
                                        .invalid("a call with params.task")),
                                call -> call.reply()
                                        .filter(reply -> reply.isError()
                                                || reply.result().has("task"))
                                        .map(reply -> Finding.warn(
                                                        "The server does not declare tasks for tool calls, and did not run this one as usual. Ignore params.task.",
                                                        Exhibits.of(call))
                                                .asAdvice()
                                                .breaking("tasks.undeclared-ignored")));
                    }),
            check("tasks.required-tool", "A plain call of a tool that requires a task gets error -32601")
                    .enforces("tasks.required-tool")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        requireForTools(server);
                        ToolSurvey tools = server.survey().tools();
                        Input call = tools.tasks().stream()
                                .filter(task -> tools.toolOf(task.question().orElseThrow())
                                        .runsOnlyAsATask())
                                .findFirst()
                                .orElseThrow(() -> tools.lacking(
                                        "No call that may be repeated is of a tool that requires a task."));
                        // The page gives -32600 too, for a server that requires tasks of all calls.
                        Refusal.of(
                                        "a plain call of a tool that requires a task",
                                        ErrorCode.METHOD_NOT_FOUND,
                                        ErrorCode.INVALID_REQUEST)
                                .expectedBy("tasks.required-tool")
                                .provoke(
                                        server,
                                        call.edited(request ->
                                                request.withObject("/params").remove("task")));
                    }),
            check("tasks.forbidden-tool", "A call that asks for a task of a tool without taskSupport gets error -32601")
                    .enforces("tasks.forbidden-tool")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        requireForTools(server);
                        ToolSurvey tools = server.survey().tools();
                        Sample plain = tools.succeeded().stream()
                                .filter(call -> call.isCheap()
                                        && !tools.toolOf(call.question()).canRunAsATask())
                                .findFirst()
                                .orElseThrow(
                                        () -> tools.lacking("No quick call succeeded of a tool without taskSupport."));
                        Refusal.of("a task of a tool without taskSupport", ErrorCode.METHOD_NOT_FOUND)
                                .provoke(
                                        server,
                                        Input.of(plain.question())
                                                .asking(plain.question().asTask()));
                    }),
            check("tasks.list", "tasks/list is answered where it is declared")
                    .enforces("tasks.list-result")
                    .run(server -> {
                        require(server, "list");
                        Sampling.requireMethod(server, server.ask(Question.of("tasks/list")), "tasks.list");
                    }),
            check("tasks.invalid-cursor", "tasks/list with a cursor that the server never gave gets error -32602")
                    .enforces("tasks.invalid-cursor")
                    .needs(Need.ODD_INPUT)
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
                        server.survey().require("tasks");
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

    static boolean declares(Probe server, String operation) {
        return server.survey().capabilities().path("tasks").hasNonNull(operation);
    }

    static void requireForTools(Probe server) {
        if (!server.survey().runsToolsAsTasks()) {
            throw Halt.notApplicable("The server does not declare tasks for tool calls.");
        }
    }

    static void require(Probe server, String operation) {
        if (!declares(server, operation)) {
            throw Halt.notApplicable("The server does not declare tasks." + operation + ".");
        }
    }
}
