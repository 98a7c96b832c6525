package dev.mcpconformance.internal.survey;

import dev.mcpconformance.internal.calls.Example;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.inputs.Arguments;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Tool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds tool calls that succeed and may be repeated, for the checks of ids and of load. */
final class ToolSamples {
    private static final int MOST_TOOLS = 16;
    private static final int MOST_ASIDE = 2;
    private static final int VARIANTS = 4;

    /** A tool whose first call runs while other checks do. */
    private record Aside(Tool tool, ToolBudget.Call call) {}

    private final Client client;
    private final Survey survey;
    private final Consent consent;
    private final ToolLog log;
    private final ToolBudget budget;
    private final NamedTools named;
    private final List<Sample> succeeded = new ArrayList<>();
    private final List<Question> repeated = new ArrayList<>();
    private final Map<String, Question> firstCalls = new HashMap<>();
    private final Deque<Aside> asides = new ArrayDeque<>();
    private @Nullable Question refused;
    private int markers;
    private boolean started;
    private boolean mayRestOnState;

    /** Where the samples were last seen to hold, if they may rest on what other calls have done. */
    private @Nullable Session verifiedOn;

    ToolSamples(Client client, Survey survey, ToolLog log, ToolBudget budget, NamedTools named) {
        this.client = client;
        this.survey = survey;
        this.consent = survey.consent();
        this.log = log;
        this.budget = budget;
        this.named = named;
    }

    /** The user's calls come first. A tool has several samples if its arguments could be varied. */
    List<Sample> succeeded() {
        begin();
        finishAsides();
        return succeededSoFar();
    }

    /** The same without waiting for a slow call, which may then be missing. */
    List<Sample> succeededSoFar() {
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

        for (Question question : named.calls()) {
            firstCalls.putIfAbsent(question.name(), question);
            repeated.add(question);
            named.insistOn(question).ifPresent(succeeded::add);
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

    /** Whether the user asked for this very call to be repeated. */
    boolean isRepeatedOnRequest(Question call) {
        return repeated.contains(call);
    }

    private Question derived(Tool tool, int variant) {
        String marker = Question.marker("arg", markers++);
        Question question = tool.call(Arguments.varied(tool.inputSchema(), marker, variant), marker);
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
    void finishAsides() {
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
        if (refused == null
                && client.samples()
                        .of(question)
                        .filter(usual -> !usual.isSuccess()
                                && usual.isCheap()
                                && !call.exchange().isCancelled())
                        .isPresent()) {
            refused = question;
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

    /** Whether the kit gave up on this tool's first call after a second. */
    boolean wasTooSlow(Tool tool) {
        return budget.outlasted().stream().anyMatch(call -> call.name().equals(tool.name()));
    }

    /** A quick call that its tool refused on the way. */
    Optional<Question> refused() {
        begin();
        return Optional.ofNullable(refused);
    }
}
