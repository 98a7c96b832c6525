package dev.mcpconformance.internal.checks.input;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.InteractiveCall;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.InputRequest;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.survey.ToolSurvey;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The calls that ask for input, from clients that declare less than the kit does, or more. The rules judge what is then asked. */
public final class OtherClientChecks {
    private static final String CLIENT_TASKS = """
            {"list":{},"cancel":{},"requests":{"sampling":{"createMessage":{}},"elicitation":{"create":{}}}}""";

    public static final List<Check> ALL = List.of(
            check("capability.lacking-client", "A call that needs input copes with a client that cannot give it")
                    .detail(
                            "Repeats it with no capability, and a call that sends a URL also with forms alone. In 2026-07-28 a refusal is error -32021, or a result with isError.")
                    .verifies("capability.missing-error", "response.one-per-request")
                    .steersCalls()
                    .needs(Need.REOPENING)
                    .run(OtherClientChecks::declareLess),
            check("sampling.loop-limit", "A call ends though its model never stops calling tools")
                    .detail("Declares sampling.tools, and calls the first tool that is offered, up to "
                            + AnswerPolicy.MOST_TOOL_TURNS + " times.")
                    .enforces("sampling.loop-limit")
                    .steersCalls()
                    .needs(Need.REOPENING)
                    .run(OtherClientChecks::useTools),
            check("tasks.requestor-no-push", "A server that has its client run a task fetches the result itself")
                    .detail("Declares tasks for elicitation and sampling, and sends no notification of their status.")
                    .enforces("tasks.requestor-no-push")
                    .steersCalls()
                    .needs(Need.REOPENING)
                    .run(OtherClientChecks::hostTasks));

    private OtherClientChecks() {}

    private static void declareLess(Probe server) {
        ToolSurvey tools = server.survey().tools();
        List<InteractiveCall> calls = tools.interactive().stream()
                .filter(call -> !call.usual().requests().isEmpty()
                        || call.usual().last().pollsForItsOutcome())
                .toList();
        if (calls.isEmpty()) {
            throw tools.lacking("No call that may be repeated asked for input.");
        }
        List<InteractiveCall> mindful = repeat(server, "{}", calls);
        repeat(
                server,
                "{\"elicitation\":{}}",
                mindful.stream()
                        .filter(call -> call.usual().hasAsked(InputRequest::isUrl))
                        .toList());
    }

    /** Returns the calls that asked for nothing undeclared. */
    private static List<InteractiveCall> repeat(Probe server, String capabilities, List<InteractiveCall> calls) {
        List<InteractiveCall> mindful = new ArrayList<>();
        Trait trait = Trait.of(
                "a call from a client that declares " + capabilities,
                "Look at the client's capabilities first, and do without or refuse the call.");
        asClient(server, opening -> opening.withCapabilities(Json.object(capabilities)), calls, call -> {
            Exchange last = server.ask(Input.of(call).having(trait));
            if (call.succeeds() && server.survey().revision().era() == Era.STATELESS) {
                server.expect(last, OtherClientChecks::judgeRefusal);
            }
            if (last.isAnswered() && !last.interaction().hasAsked(InputRequest::isUndeclared)) {
                mindful.add(call);
            }
        });
        return mindful;
    }

    private static Optional<Finding> judgeRefusal(Exchange call) {
        return call.reply()
                .filter(reply -> reply.isError()
                        && !reply.hasErrorCode(ErrorCode.MISSING_CAPABILITY)
                        && ToolErrors.needsMoreOfItsClient(call))
                .map(reply -> Faults.failure(
                                "The call needs a capability that the client did not declare, and got "
                                        + ToolErrors.quote(reply)
                                        + ". Answer with error -32021, and name the capability in data.requiredCapabilities.",
                                call)
                        .about(call.name())
                        .breaking("capability.missing-error"));
    }

    private static void useTools(Probe server) {
        List<Input> calls = callsThatMayAskMore(server, request -> request.is(ClientMethod.SAMPLING)).stream()
                .filter(call -> call.answers().improvises())
                .toList();
        List<Exchange> withTools = new ArrayList<>();
        asClient(
                server,
                opening -> opening.without(List.of(ClientMethod.SAMPLING))
                        .declaring("sampling", Json.object("{\"tools\":{}}")),
                calls,
                call -> {
                    Exchange last = server.ask(call.answering(AnswerPolicy.of(AnswerPolicy.Choice.ACCEPT_AND_USE_TOOLS)
                            .after(call.answers().written())));
                    if (last.interaction().hasAsked(InputRequest::offersTools)) {
                        withTools.add(last);
                    }
                });
        if (withTools.isEmpty()) {
            throw server.survey().tools().lacking("No call that may be explored offered its model a tool.");
        }
        withTools.stream()
                .filter(last -> last.interaction().samplings() > AnswerPolicy.MOST_TOOL_TURNS)
                .forEach(last -> server.report(Faults.warning(
                                "The call let its model use tools " + AnswerPolicy.MOST_TOOL_TURNS
                                        + " times in a row, and each turn costs the user. Limit the turns, and set toolChoice to none in the last.",
                                last)
                        .about(last.name())
                        .asAdvice()));
    }

    private static void hostTasks(Probe server) {
        List<Exchange> withTasks = new ArrayList<>();
        asClient(
                server,
                opening -> opening.declaring("tasks", Json.object(CLIENT_TASKS)),
                callsThatMayAskMore(server, InputRequest::needsAChoice),
                call -> {
                    List<Frame> polls = server.session()
                            .overhear(frame ->
                                    frame.json().path("method").asText().matches("tasks/(get|result)"));
                    Exchange last = server.ask(call);
                    if (last.interaction().hasAsked(InputRequest::becomesATask)) {
                        withTasks.add(last);
                        if (Asking.wasSilent(last) && polls.isEmpty()) {
                            server.report(Faults.failure(
                                            "The server had the client start a task, never asked for its status or its result, and gave no reply. A client need not announce the end of a task, so poll it.",
                                            last)
                                    .about(last.name()));
                        }
                    }
                });
        if (withTasks.isEmpty()) {
            throw server.survey().tools().lacking("No call that may be repeated had the client run a task.");
        }
    }

    /** Those that have asked for this, and those that were refused for a capability. */
    private static List<Input> callsThatMayAskMore(Probe server, Predicate<InputRequest> asked) {
        ToolSurvey tools = server.survey().tools();
        return Stream.concat(
                        tools.interactive().stream()
                                .filter(call -> call.asks() && call.usual().hasAsked(asked))
                                .map(Input::of),
                        tools.wantingMore().stream().map(call -> call.waiting(Input.Patience.TIMEOUT_THEN_CANCEL)))
                .toList();
    }

    /** The session then ends, so that no later check takes it for a plain one. */
    private static <T> void asClient(Probe server, UnaryOperator<Opening> change, List<T> calls, Consumer<T> body) {
        if (calls.isEmpty()) {
            return;
        }
        Session session = server.open(change);
        try {
            server.eachInTime(calls, call -> {
                if (session.isUsable()) {
                    body.accept(call);
                }
            });
        } finally {
            session.settle();
            session.end();
        }
    }
}
