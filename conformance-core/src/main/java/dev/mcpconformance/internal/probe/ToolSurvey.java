package dev.mcpconformance.internal.probe;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds tool calls that succeed: those that the user named, and those that the server declares safe. */
public final class ToolSurvey {
    private static final int MOST_TOOLS = 16;
    private static final int MOST_ASIDE = 2;
    private static final int VARIANTS = 4;

    /** A tool whose first call runs while other checks do. */
    private record Aside(JsonNode tool, ToolBudget.Call call) {}

    private final Client client;
    private final Survey survey;
    private final ToolPolicy policy;
    private final ToolBudget budget;
    private final List<Sample> succeeded = new ArrayList<>();
    private final List<Finding> problems = new ArrayList<>();
    private final Deque<Aside> asides = new ArrayDeque<>();
    private int markers;
    private boolean started;
    private boolean triedUnknown;

    ToolSurvey(Client client, Survey survey, ToolPolicy policy) {
        this.client = client;
        this.survey = survey;
        this.policy = policy;
        this.budget = new ToolBudget(client, survey);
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
        if (!triedUnknown && survey.declares("tools")) {
            triedUnknown = true;
            survey.takeVariants(Question::unknownTool);
        }
        return survey.samplesOf(Question::isToolCall);
    }

    boolean hasNamedSlow() {
        return policy.slow().isPresent();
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
                        "The named tool " + Json.quote(name)
                                + " did not succeed. Give it arguments that work, as NAME=JSON.",
                        Exhibits.of(call))
                .about(name));
    }

    /** What the summary says of tools; empty if no check needed one. */
    public Optional<String> coverage() {
        if (!started || !survey.declares("tools")) {
            return Optional.empty();
        }
        long count = succeeded.stream()
                .map(sample -> sample.question().label())
                .distinct()
                .count();
        if (count > 0) {
            return Optional.of(count + " of " + survey.listedTools().size() + " tools " + (count == 1 ? "was" : "were")
                    + " called with success.");
        }
        return Optional.of("No tool call succeeded, so ids and races in tool results went untested. " + hint());
    }

    public String hint() {
        String example = survey.listedTools().stream()
                .min(Comparator.comparing(
                        tool -> !tool.path("annotations").path("readOnlyHint").booleanValue()))
                .map(tool -> tool.path("name").asText() + "="
                        + Json.write(Arguments.required(tool.path("inputSchema"), "...", 0)))
                .orElse("NAME={...}");
        return "Name one that is safe to call hundreds of times at once: --tool '" + Excerpts.cut(example, 120) + "'";
    }

    /** The quick calls that succeeded, of tools that are safe whatever their arguments, each with the tool's definition. */
    public Map<Question, JsonNode> harmless() {
        Map<String, Question> calls = new LinkedHashMap<>();
        succeeded().stream()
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

    private static boolean declaresItselfSafe(JsonNode tool) {
        JsonNode hints = tool.path("annotations");
        return hints.path("readOnlyHint").equals(BooleanNode.TRUE)
                && hints.path("openWorldHint").equals(BooleanNode.FALSE);
    }

    private boolean mayCallUnasked(JsonNode tool) {
        String name = tool.path("name").asText();
        return declaresItselfSafe(tool)
                && !tool.path("execution").path("taskSupport").asText().equals("required")
                && Stream.concat(policy.named().stream(), policy.slow().stream())
                        .noneMatch(named -> named.name().equals(name))
                // With two tools of one name, the call could reach the one that is not safe.
                && survey.listedTools().stream()
                                .filter(other -> other.path("name").asText().equals(name))
                                .count()
                        == 1;
    }

    private Optional<JsonNode> definition(ToolPolicy.NamedTool named) {
        List<JsonNode> listed = survey.listedTools();
        Optional<JsonNode> found = listed.stream()
                .filter(tool -> tool.path("name").asText().equals(named.name()))
                .findFirst();
        if (found.isEmpty()) {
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
            if (call.isAnswered() && !call.isSuccess()) {
                call = callNamed(question);
            }
            if (call.isSuccess()) {
                succeeded.add(Sample.of(question, call).orElseThrow());
                if (named.arguments().isEmpty()) {
                    tryVariants(tool, question);
                }
            } else if (call.isAnswered()) {
                reportUnsuccessful(call);
            }
        });
    }

    private Exchange callNamed(Question question) {
        Session session = client.session();
        Exchange call = session.send(question, client.plainId());
        client.awaitFully(session, call, client.limits().timeout());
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
    void finishAsides() {
        while (!asides.isEmpty()) {
            finish(asides.removeFirst());
        }
    }

    private void finish(Aside aside) {
        if (aside.call().session().connection().isOpen()) {
            finishUnasked(aside.tool(), aside.call());
        }
    }

    private void finishUnasked(JsonNode tool, ToolBudget.Call call) {
        Question question = call.question();
        Optional<Sample> sample = budget.finish(call);
        if (sample.filter(first ->
                        first.isSlow() && !first.isLarge() && first.latency().compareTo(ToolBudget.PER_CALL) < 0)
                .isPresent()) {
            // The first call may have paid for loading the tool.
            sample = budget.call(question);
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
