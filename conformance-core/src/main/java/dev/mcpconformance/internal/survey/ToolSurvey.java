package dev.mcpconformance.internal.survey;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.Arguments;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.ToolPolicy;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Ruling;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.ShellWords;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds tool calls that succeed: those that the user named, and those that the server declares safe. */
public final class ToolSurvey {
    public static final String WITHOUT_ARGUMENTS = "a call without its required arguments";

    private static final int MOST_TOOLS = 16;
    private static final int MOST_ASIDE = 2;
    private static final int VARIANTS = 4;
    private static final int LONGEST_SUGGESTION = 120;

    /** A tool whose first call runs while other checks do. */
    private record Aside(JsonNode tool, ToolBudget.Call call) {}

    private final Client client;
    private final Survey survey;
    private final ToolPolicy policy;
    private final ToolBudget budget;
    private final ToolLog log = new ToolLog();
    private final List<Sample> succeeded = new ArrayList<>();
    private final List<Finding> problems = new ArrayList<>();
    private final Deque<Aside> asides = new ArrayDeque<>();
    private int markers;
    private boolean started;
    private @Nullable List<Sample> unknown;
    private @Nullable Question failing;
    private boolean soughtFailing;

    ToolSurvey(Client client, Survey survey, ToolPolicy policy) {
        this.client = client;
        this.survey = survey;
        this.policy = policy;
        this.budget = new ToolBudget(client, log);
    }

    /** Named tools come first. A tool has several samples if its arguments could be varied. */
    public List<Sample> succeeded() {
        begin();
        finishAsides();
        return List.copyOf(succeeded);
    }

    /** The same without waiting for a slow call, which may then be missing. */
    public List<Sample> succeededSoFar() {
        begin();
        while (!asides.isEmpty() && asides.getFirst().call().isOver()) {
            finish(asides.removeFirst());
        }
        return List.copyOf(succeeded);
    }

    private void begin() {
        if (!started) {
            started = true;
            survey.ensureTaken();
            survey.refusalOfTools().flatMap(Halt::obstacle).ifPresent(client.obstacles()::add);
            policy.named().forEach(this::tryNamed);
            if (policy.automatic()) {
                survey.listedTools().stream()
                        .filter(this::mayCallUnasked)
                        .limit(MOST_TOOLS)
                        .toList()
                        .forEach(this::tryUnasked);
            }
        }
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

    /** A call that a listed tool refuses: one that was met, or else one without the arguments that a safe tool requires. */
    Optional<Sample> failingCall() {
        begin();
        if (failing == null && !soughtFailing) {
            soughtFailing = true;
            withoutArguments()
                    .map(question ->
                            Input.of(question).invalid(WITHOUT_ARGUMENTS).by(Route.TOOL_ERROR.check()))
                    .filter(input -> client.objectionTo(input).isEmpty())
                    .filter(input -> !client.ask(input).isSuccess())
                    .ifPresent(input -> failing = input.question().orElseThrow());
        }
        return Optional.ofNullable(failing).flatMap(client.samples()::of);
    }

    /** The call of a safe tool that lacks an argument which the tool requires, and has no default for. */
    public Optional<Question> withoutArguments() {
        return harmless().entrySet().stream()
                .filter(call -> requiresOneWithNoDefault(call.getValue().path("inputSchema")))
                .findFirst()
                .map(call -> Question.toolCall(call.getValue().path("name").asText(), Json.object(), ""));
    }

    private static boolean requiresOneWithNoDefault(JsonNode schema) {
        return Json.elements(schema.path("required"))
                .anyMatch(name -> !schema.path("properties").path(name.asText()).has("default"));
    }

    /** The call that the user named as slow. */
    public Optional<Question> namedSlow() {
        return policy.slow().flatMap(slow -> definition(slow).map(tool -> question(slow, tool)));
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
        return budget.neverEnding();
    }

    /** Takes note of a call that a check has made by itself. */
    public void noteCall(Exchange call) {
        log.note(call);
    }

    public boolean hasUncalled() {
        return survey.knownTools().stream()
                .anyMatch(tool -> !log.wasCalled(tool.path("name").asText()));
    }

    /** Ends a check for which none of the calls will do. */
    public Halt lacking(String text) {
        if (!survey.declares("tools")) {
            return Halt.notApplicable("The server does not declare the tools capability.");
        }
        return client.objectionTo(Input.of(Question.unknownTool(0)))
                .or(survey::refusalOfTools)
                .orElseGet(() -> hasUncalled() ? Halt.notAllowed(text) : Halt.notApplicable(text));
    }

    public boolean isNamed(Sample sample) {
        return policy.named().stream()
                .anyMatch(tool -> tool.name()
                        .equals(sample.question().params().path("name").asText()));
    }

    /** Named tools that are missing or never succeed. */
    public List<Finding> problems() {
        return List.copyOf(problems);
    }

    public void reportUnsuccessful(Exchange call) {
        String name = call.params().path("name").asText();
        problems.add(Finding.error(
                        "The named tool " + Json.quote(name) + " did not succeed: it " + ToolLog.outcome(call) + "."
                                + (call.reply()
                                                .filter(reply -> !reply.asksForInput())
                                                .isPresent()
                                        ? " Give it arguments that work, as NAME=JSON."
                                        : ""),
                        Exhibits.of(call))
                .about(name));
    }

    /** What the summary says of tools; empty if no check needed one. */
    public Optional<String> coverage() {
        if (!started || !survey.declares("tools")) {
            return Optional.empty();
        }
        int count = log.servedTools();
        if (count > 0) {
            return Optional.of(count + " of " + survey.knownTools().size() + " tools " + (count == 1 ? "was" : "were")
                    + " called with success." + log.reasons());
        }
        return Optional.of(
                "No tool call succeeded, so ids and races in tool results went untested." + log.reasons() + hint());
    }

    /** Suggests only a tool that is read-only beyond doubt, since a named one is called hundreds of times. */
    private String hint() {
        Optional<JsonNode> readOnly = survey.knownTools().stream()
                .filter(tool ->
                        hints(tool, "readOnlyHint", true) && !hints(tool, "destructiveHint", true) && isUnique(tool))
                .filter(tool -> log.mayWork(tool.path("name").asText()))
                .findFirst();
        if (readOnly.isEmpty()) {
            return hasUncalled()
                    ? " Unasked, the kit calls only tools that declare readOnlyHint: true and openWorldHint: false."
                    : "";
        }
        String example = readOnly.get().path("name").asText() + "="
                + Json.write(Arguments.required(readOnly.get().path("inputSchema"), "...", 0));
        return " If this read-only tool may be called hundreds of times at once, name it with arguments that work: --tool '"
                + ShellWords.escape(Excerpts.cut(example, LONGEST_SUGGESTION)) + "'";
    }

    /** The quick calls that succeeded, of tools that are safe whatever their arguments, each with the tool's definition. */
    public Map<Question, JsonNode> harmless() {
        Map<String, Question> calls = new LinkedHashMap<>();
        succeededSoFar().stream()
                .filter(Sample::isCheap)
                .forEach(sample -> calls.putIfAbsent(
                        sample.question().params().path("name").asText(), sample.question()));
        Map<Question, JsonNode> harmless = new LinkedHashMap<>();
        survey.listedTools().stream()
                .filter(tool -> policy.automatic()
                        && calls.containsKey(tool.path("name").asText())
                        && declaresItselfSafe(tool))
                .forEach(tool ->
                        harmless.put(requireNonNull(calls.get(tool.path("name").asText())), tool));
        return harmless;
    }

    private static boolean hints(JsonNode tool, String hint, boolean value) {
        return tool.path("annotations").path(hint).equals(BooleanNode.valueOf(value));
    }

    /** destructiveHint has no meaning for a read-only tool, and some SDKs set it on each. */
    private static boolean declaresItselfSafe(JsonNode tool) {
        return hints(tool, "readOnlyHint", true) && hints(tool, "openWorldHint", false);
    }

    /** With two tools of one name, a call could reach the one that is not safe. */
    private boolean isUnique(JsonNode tool) {
        return survey.knownTools().stream()
                        .filter(other -> other.path("name").equals(tool.path("name")))
                        .count()
                == 1;
    }

    private boolean mayCallUnasked(JsonNode tool) {
        String name = tool.path("name").asText();
        return declaresItselfSafe(tool)
                && !tool.path("execution").path("taskSupport").asText().equals("required")
                && !policy.names().contains(name)
                && isUnique(tool);
    }

    private Optional<JsonNode> definition(ToolPolicy.NamedTool named) {
        List<JsonNode> listed = survey.listedTools();
        Optional<JsonNode> found = listed.stream()
                .filter(tool -> tool.path("name").asText().equals(named.name()))
                .findFirst();
        if (found.isEmpty() && survey.refusalOfTools().isEmpty()) {
            String names = listed.stream()
                    .limit(20)
                    .map(tool -> tool.path("name").asText())
                    .collect(Collectors.joining(", "));
            String has =
                    listed.isEmpty() ? "It lists no tools." : "It lists: " + names + (listed.size() > 20 ? ", …" : ".");
            problems.add(
                    Finding.error("The server has no tool named " + Json.quote(named.name()) + ". " + has, List.of())
                            .about(named.name()));
        }
        return found;
    }

    private Question question(ToolPolicy.NamedTool named, JsonNode tool) {
        return named.arguments()
                .map(arguments -> Question.toolCall(named.name(), arguments, ""))
                .orElseGet(() -> derived(tool, 0));
    }

    private Question derived(JsonNode tool, int variant) {
        String marker = Question.marker("arg", markers++);
        return Question.toolCall(
                tool.path("name").asText(), Arguments.varied(tool.path("inputSchema"), marker, variant), marker);
    }

    private void tryNamed(ToolPolicy.NamedTool named) {
        definition(named).ifPresent(tool -> {
            Question question = question(named, tool);
            Exchange call = callNamed(question);
            if (call.isAnsweredInTime() && !call.isSuccess()) {
                call = callNamed(question);
            }
            if (call.isSuccess() && call.isAnsweredInTime()) {
                succeeded.add(Sample.of(question, call).orElseThrow());
                if (named.arguments().isEmpty()) {
                    tryVariants(tool, question);
                }
            } else if (call.isAnsweredInTime() || call.wasTurnedAway()) {
                reportUnsuccessful(call);
            }
        });
    }

    private Exchange callNamed(Question question) {
        Exchange call = client.ask(Input.of(question).by(Route.TOOL_RESULT.check()));
        log.note(call);
        // A reply that never comes is a missing reply like any other. One that comes too late is not.
        client.current().afterwards(() -> {
            if (call.fate() instanceof Fate.Late) {
                problems.add(Finding.fail(
                                "The named tool gave no reply and no progress within the timeout, so a client would have given up. Report progress, or raise --timeout.",
                                Exhibits.of(call))
                        .asFailureBy(Ruling.WRITTEN_CALL_OVERDUE)
                        .showing(Symptom.LATE_REPLY)
                        .about(question.params().path("name").asText()));
            }
        });
        return call;
    }

    private void tryUnasked(JsonNode tool) {
        budget.start(derived(tool, 0)).ifPresent(call -> {
            Optional<Sample> quick = succeeded.stream().filter(Sample::isCheap).findFirst();
            if (asides.size() < MOST_ASIDE && quick.isPresent() && budget.canRunAside(call, quick.get())) {
                asides.add(new Aside(tool, call));
            } else {
                finishUnasked(tool, call);
            }
        });
    }

    /** Waits out the budget of the calls that were left running. */
    public void finishAsides() {
        while (!asides.isEmpty()) {
            finish(asides.removeFirst());
        }
    }

    private void finish(Aside aside) {
        if (aside.call().session().isUsable()) {
            finishUnasked(aside.tool(), aside.call());
        }
    }

    private void finishUnasked(JsonNode tool, ToolBudget.Call call) {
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
        for (int variant = 1;
                variant < VARIANTS && log.onlyBreaks(tool.path("name").asText());
                variant++) {
            sample = budget.call(derived(tool, variant));
        }
        sample.ifPresent(succeeded::add);
        if (sample.filter(Sample::isCheap).isPresent()) {
            tryVariants(tool, question);
        }
    }

    private void tryVariants(JsonNode tool, Question first) {
        for (int variant = 1; variant < VARIANTS; variant++) {
            Question question = derived(tool, variant);
            Optional<Sample> sample =
                    question.params().equals(first.params()) ? Optional.empty() : budget.call(question);
            if (sample.isEmpty()) {
                return;
            }
            succeeded.add(sample.get());
        }
    }
}
