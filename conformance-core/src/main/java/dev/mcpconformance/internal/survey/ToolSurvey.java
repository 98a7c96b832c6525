package dev.mcpconformance.internal.survey;

import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.inputs.Case;
import dev.mcpconformance.internal.inputs.Cases;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.inputs.InteractiveCall;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Tool;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What checks may know of the server's tools, and which calls they may make. */
public final class ToolSurvey {
    private final Client client;
    private final Survey survey;
    private final Consent consent;
    private final ToolLog log = new ToolLog();
    private final ToolBudget budget;
    private final NamedTools named;
    private final ToolSamples samples;
    private final Explorer explorer;
    private @Nullable List<Sample> unknown;
    private @Nullable Question failing;
    private boolean soughtFailing;

    ToolSurvey(Client client, Survey survey) {
        this.client = client;
        this.survey = survey;
        this.consent = survey.consent();
        this.budget = new ToolBudget(client, survey, log);
        this.named = new NamedTools(client, survey, consent.policy(), log);
        this.samples = new ToolSamples(client, survey, log, budget, named);
        this.explorer = new Explorer(client, survey, log, samples);
    }

    public NamedTools named() {
        return named;
    }

    public Explorer explorer() {
        return explorer;
    }

    /** The calls that may be repeated, with the user's first. A tool has several if its arguments could be varied. */
    public List<Sample> succeeded() {
        return samples.succeeded();
    }

    /** The same without waiting for a slow call, which may then be missing. */
    public List<Sample> succeededSoFar() {
        return samples.succeededSoFar();
    }

    public List<Sample> unknownToolCalls() {
        survey.ensureTaken();
        if (unknown == null) {
            unknown = survey.declares("tools")
                    ? survey.takeVariants(Question::unknownTool, Route.UNKNOWN_TOOL)
                    : List.of();
        }
        return unknown;
    }

    /** A call that a listed tool refuses: one that was met, or else one without an argument that an explorable tool requires. */
    Optional<Sample> failingCall() {
        failing = failing == null ? samples.refused().orElse(null) : failing;
        if (failing == null && !soughtFailing) {
            soughtFailing = true;
            variable().entrySet().stream()
                    .flatMap(call -> new Cases(call.getValue(), call.getKey())
                            .invalid().stream().filter(Case::leavesOut))
                    .findFirst()
                    .ifPresent(this::tryFailing);
        }
        return Optional.ofNullable(failing).flatMap(client.samples()::of);
    }

    private void tryFailing(Case incomplete) {
        Input input = Input.of(incomplete).by(Route.TOOL_ERROR.check()).waiting(Input.Patience.BRIEF_THEN_CANCEL);
        if (client.objectionTo(input).isEmpty()) {
            Exchange call = client.ask(input);
            if (call.isAnswered() && !call.isSuccess() && !call.isCancelled() && !call.isInteractive()) {
                failing = incomplete.question();
                client.samples().learn(failing, call);
            }
        }
    }

    /** The calls that may be repeated and that elicit, sample, take rounds or run as tasks. Each tool that may be explored has had a call. */
    public List<InteractiveCall> interactive() {
        explorer.served(Route.TOOL_RESULT.check());
        return client.samples().interactiveCalls().stream()
                .filter(call -> !log.isStuck(call.question().name()))
                .toList();
    }

    /** For each tool that can run as a task, a call that may be repeated and that asks for one. */
    public List<Input> tasks() {
        Map<String, Question> calls = new LinkedHashMap<>();
        Stream.of(
                        interactive().stream().filter(InteractiveCall::succeeds).map(InteractiveCall::question),
                        succeeded().stream().map(Sample::question),
                        interactive().stream().map(InteractiveCall::question),
                        survey.knownTools().keySet().stream().flatMap(tool -> samples.firstCallOf(tool).stream()))
                .flatMap(some -> some)
                .filter(call -> call.isToolCall() && toolOf(call).canRunAsATask() && !log.isStuck(call.name()))
                .forEach(call -> calls.putIfAbsent(call.name(), call));
        return calls.values().stream()
                .map(call -> survey.inputFor(call)
                        .asking(call.asTask())
                        .waiting(
                                consent.isAskedToExplore(toolOf(call)) || samples.isRepeatedOnRequest(call)
                                        ? Input.Patience.TIMEOUT_THEN_CANCEL
                                        : Input.Patience.BRIEF_THEN_CANCEL))
                .toList();
    }

    /** The calls that were refused for want of something that a client can declare. */
    public List<Input> wantingMore() {
        interactive();
        return log.wantingMore().stream()
                .flatMap(tool -> samples.firstCallOf(tool).stream())
                .map(survey::inputFor)
                .toList();
    }

    /** A safe call that outlasted the budget, and left the server able to answer others. */
    public Optional<Question> outlasting() {
        succeeded();
        return budget.outlasting();
    }

    /** A call that was refused for its HTTP headers, though they were as its schema asks. */
    public Optional<Exchange> refusedForHeaders() {
        succeeded();
        return budget.refusedForHeaders();
    }

    /** One call of each tool that has only ever reported an internal error, or output that it could not give. */
    public List<Exchange> broken() {
        succeeded();
        return log.broken();
    }

    /** The unasked calls that were cancelled, if not one was answered. */
    public List<Question> neverEnding() {
        succeeded();
        return budget.outlasted().stream()
                .filter(call -> log.hasOnlyWaitedInVain() && !consent.isAskedToExplore(toolOf(call)))
                .toList();
    }

    /** Whether a tool has been called with success, though that call may not be repeated. */
    public boolean hasServedAny() {
        return log.hasServedAny();
    }

    /** Takes note of a call that a check has made by itself. */
    public void noteCall(Exchange call) {
        log.note(call);
    }

    public boolean hasUncalled() {
        return survey.knownTools().keySet().stream().anyMatch(tool -> !log.wasCalled(tool));
    }

    /** Ends a check for which none of the calls will do. */
    public Halt lacking(String text) {
        if (!survey.declares("tools")) {
            return Halt.notApplicable("The server does not declare the tools capability.");
        }
        if (log.hasLostAny()) {
            return Halt.sameFault(
                    text + " The server hung, exited or gave no reply on a call. Fix that, and this check will run.");
        }
        boolean mayAllBeExplored = survey.knownTools().values().stream().allMatch(consent::mayExplore);
        return client.objectionTo(Input.of(Question.unknownTool(0)))
                .or(survey::refusalOfTools)
                .orElseGet(() -> mayAllBeExplored ? Halt.notApplicable(text) : Halt.notAllowed(text));
    }

    /** Whether the user asked for this very call to be repeated. */
    public boolean isRepeatedOnRequest(Sample sample) {
        return samples.isRepeatedOnRequest(sample.question());
    }

    /** Whether the user asked for its tool, and it takes no more than a brief wait. */
    public boolean isWorthWaitingFor(Sample sample) {
        return (isRepeatedOnRequest(sample) || consent.isAskedToExplore(toolOf(sample.question())))
                && sample.latency().compareTo(client.waits().brief()) < 0;
    }

    /** Whether the kit may send this call with other arguments. */
    public boolean mayVary(Question call) {
        return consent.mayExplore(toolOf(call));
    }

    /** For each tool whose arguments may be varied, a quick call that succeeded. */
    public Map<Question, Tool> variable() {
        Map<String, Question> calls = new LinkedHashMap<>();
        succeededSoFar().stream()
                .filter(sample -> sample.isCheap() && mayVary(sample.question()))
                .forEach(sample -> calls.putIfAbsent(sample.question().name(), sample.question()));
        Map<Question, Tool> variable = new LinkedHashMap<>();
        calls.values().forEach(call -> variable.put(call, toolOf(call)));
        return variable;
    }

    public Tool toolOf(Question call) {
        return survey.knownTools()
                .getOrDefault(call.name(), new Tool(Json.object().put("name", call.name()), false, false));
    }

    /** Waits out the budget of the calls that were left running. */
    public void finishAsides() {
        samples.finishAsides();
    }
}
