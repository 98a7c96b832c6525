package dev.mcpconformance.internal.survey;

import dev.mcpconformance.internal.calls.Example;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.inputs.Arguments;
import dev.mcpconformance.internal.inputs.Case;
import dev.mcpconformance.internal.inputs.Cases;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Tool;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds tool calls that succeed and may be repeated, for the checks of ids and of load. */
public final class ToolSurvey {
    private static final int MOST_TOOLS = 16;
    private static final int MOST_ASIDE = 2;
    private static final int VARIANTS = 4;

    /** A tool whose first call runs while other checks do. */
    private record Aside(Tool tool, ToolBudget.Call call) {}

    private final Client client;
    private final Survey survey;
    private final Consent consent;
    private final ToolLog log = new ToolLog();
    private final ToolBudget budget;
    private final NamedTools named;
    private final Explorer explorer;
    private final List<Sample> succeeded = new ArrayList<>();
    private final List<Question> repeated = new ArrayList<>();
    private final Map<String, Question> firstCalls = new HashMap<>();
    private final Deque<Aside> asides = new ArrayDeque<>();
    private int markers;
    private boolean started;
    private boolean mayRestOnState;

    /** Where the samples were last seen to hold, if they may rest on what other calls have done. */
    private @Nullable Session verifiedOn;

    private @Nullable List<Sample> unknown;
    private @Nullable Question failing;
    private boolean soughtFailing;

    ToolSurvey(Client client, Survey survey, Consent consent) {
        this.client = client;
        this.survey = survey;
        this.consent = consent;
        this.budget = new ToolBudget(client, log);
        this.named = new NamedTools(client, survey, consent.policy(), log);
        this.explorer = new Explorer(client, survey, consent, log);
    }

    public NamedTools named() {
        return named;
    }

    public Explorer explorer() {
        return explorer;
    }

    /** The user's calls come first. A tool has several samples if its arguments could be varied. */
    public List<Sample> succeeded() {
        begin();
        finishAsides();
        return succeededSoFar();
    }

    /** The same without waiting for a slow call, which may then be missing. */
    public List<Sample> succeededSoFar() {
        begin();
        while (!asides.isEmpty() && asides.getFirst().call().isOver()) {
            finish(asides.removeFirst());
        }
        if (mayRestOnState && !succeeded.isEmpty() && verifiedOn != client.session()) {
            verify();
        }
        return List.copyOf(succeeded);
    }

    private void begin() {
        if (started) {
            return;
        }
        started = true;
        survey.ensureTaken();
        survey.refusalOfTools().flatMap(Halt::obstacle).ifPresent(client.obstacles()::add);
        survey.written().forEach(this::note);

        for (Sample sample : named.call()) {
            firstCalls.putIfAbsent(sample.question().name(), sample.question());
            repeated.add(sample.question());
            succeeded.add(sample);
        }
        for (Question question : survey.repeatableExamples()) {
            firstCalls.putIfAbsent(question.name(), question);
            repeated.add(question);
            // A later entry may have undone what the call needs, so it has to succeed again.
            named.repeat(question).ifPresent(succeeded::add);
        }

        List<Tool> explorable = survey.listedTools().values().stream()
                .filter(tool -> consent.mayExplore(tool) && !named.isSlow(tool) && !log.isStuck(tool.name()))
                .toList();
        explorable.stream().filter(Tool::isReadOnly).limit(MOST_TOOLS).forEach(this::tryReading);
        explorable.stream().filter(tool -> !tool.isReadOnly()).limit(MOST_TOOLS).forEach(this::tryChanging);
        verifiedOn = client.current();
    }

    /** The entry of a call that had to succeed reports its error. */
    private void note(Examples.Made made) {
        mayRestOnState = true;
        if (made.example().kind() == Example.Kind.TOOL
                && (made.example().outcome() == Example.Outcome.ANY
                        || made.call().isSuccess()
                        || !made.call().isAnsweredInTime())) {
            log.note(made.call());
        }
    }

    /** A call may have undone what a sample rests on. */
    void noteChangeOfState() {
        mayRestOnState = true;
        verifiedOn = null;
    }

    /** A sample that no longer holds would look like a rate limit, or like the fault of whatever check repeats it. */
    private void verify() {
        verifiedOn = client.session();
        List<Sample> quick = succeeded.stream().filter(Sample::isCheap).toList();
        quick.forEach(sample -> client.samples().forget(sample.question()));
        quick.stream()
                .filter(sample -> budget.call(sample.question()).isEmpty())
                .forEach(succeeded::remove);
    }

    /** The arguments that the tool was first called with, or that first worked. */
    Optional<Question> firstCallOf(String tool) {
        return succeeded.stream()
                .map(Sample::question)
                .filter(question -> question.name().equals(tool))
                .findFirst()
                .or(() -> Optional.ofNullable(firstCalls.get(tool)));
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
        begin();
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
            if (call.isAnswered() && !call.isSuccess() && !call.isCancelled()) {
                failing = Question.toolCall(incomplete.start().name(), incomplete.arguments(), "");
                client.samples().learn(failing, call);
            }
        }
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

    /** Whether the kit gave up on this tool's first call, which nobody asked for. */
    boolean wasTooSlow(Tool tool) {
        return budget.outlasted().stream().anyMatch(call -> call.name().equals(tool.name()));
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
        return repeated.contains(sample.question());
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

    private Tool toolOf(Question call) {
        return survey.knownTools()
                .getOrDefault(call.name(), new Tool(Json.object().put("name", call.name()), false));
    }

    private Question derived(Tool tool, int variant) {
        String marker = Question.marker("arg", markers++);
        Question question =
                Question.toolCall(tool.name(), Arguments.varied(tool.inputSchema(), marker, variant), marker);
        firstCalls.putIfAbsent(tool.name(), question);
        return question;
    }

    private void tryReading(Tool tool) {
        budget.start(derived(tool, 0)).ifPresent(call -> {
            Optional<Sample> quick = succeeded.stream().filter(Sample::isCheap).findFirst();
            if (asides.size() < MOST_ASIDE && quick.isPresent() && budget.canRunAside(call, quick.get())) {
                asides.add(new Aside(tool, call));
            } else {
                finishReading(tool, call);
            }
        });
    }

    /**
     * A tool that changes something may undo another's sample, or refuse a second time. So it is used only where there is
     * no other, and only with calls that succeed twice.
     */
    private void tryChanging(Tool tool) {
        if (succeeded.stream().anyMatch(Sample::isCheap)) {
            return;
        }
        for (int variant = 0; variant < VARIANTS; variant++) {
            Question question = derived(tool, variant);
            Optional<Sample> again = budget.call(question).flatMap(first -> {
                client.samples().forget(question);
                return budget.call(question);
            });
            again.filter(sample -> !isSampled(question)).ifPresent(succeeded::add);
            mayRestOnState = true;
            if (again.filter(Sample::isCheap).isEmpty()) {
                return;
            }
        }
    }

    private boolean isSampled(Question question) {
        return succeeded.stream().anyMatch(sample -> sample.question().params().equals(question.params()));
    }

    /** Waits out the budget of the calls that were left running. */
    public void finishAsides() {
        while (!asides.isEmpty()) {
            finish(asides.removeFirst());
        }
    }

    private void finish(Aside aside) {
        if (aside.call().session().isUsable()) {
            finishReading(aside.tool(), aside.call());
        }
    }

    private void finishReading(Tool tool, ToolBudget.Call call) {
        Question question = call.question();
        Optional<Sample> sample = budget.finish(call);
        if (failing == null
                && client.samples()
                        .of(question)
                        .filter(usual -> !usual.isSuccess()
                                && usual.isCheap()
                                && !call.exchange().isCancelled())
                        .isPresent()) {
            failing = question;
        }
        if (sample.filter(first -> first.isSlow()
                        && !first.isLarge()
                        && first.latency().compareTo(client.waits().brief()) < 0)
                .isPresent()) {
            // The first call may have paid for loading the tool.
            sample = budget.call(question);
        }
        // A tool that breaks on these arguments may work with others.
        for (int variant = 1; variant < VARIANTS && log.onlyBreaks(tool.name()); variant++) {
            sample = budget.call(derived(tool, variant));
        }
        sample.filter(found -> !isSampled(found.question())).ifPresent(succeeded::add);
        if (sample.filter(Sample::isCheap).isPresent()) {
            tryVariants(tool);
        }
    }

    private void tryVariants(Tool tool) {
        for (int variant = 1; variant < VARIANTS; variant++) {
            Question question = derived(tool, variant);
            Optional<Sample> sample = isSampled(question) ? Optional.empty() : budget.call(question);
            if (sample.isEmpty()) {
                return;
            }
            succeeded.add(sample.get());
        }
    }
}
