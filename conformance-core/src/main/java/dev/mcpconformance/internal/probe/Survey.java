package dev.mcpconformance.internal.probe;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.Era;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Learns, once for a revision, which questions the server answers and how. Faults on the way are left to the rules. */
public final class Survey {
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int VARIANTS = 3;

    private final Client client;
    private final JsonNode capabilities;
    private final ToolSurvey toolSurvey;
    private final Question basicQuestion;

    /** Asked and left overdue. A late answer still makes a sample. */
    private final Map<Question, Exchange> unanswered = new LinkedHashMap<>();

    private final Map<Question, Sample> samples = new LinkedHashMap<>();
    private final Map<ListKind, Listing> listings = new EnumMap<>(ListKind.class);
    private boolean started;

    Survey(Client client, JsonNode capabilities, ToolPolicy policy) {
        this.client = client;
        this.capabilities = capabilities;
        this.toolSurvey = new ToolSurvey(client, this, policy);
        this.basicQuestion = Question.of(client.revision().era() == Era.HANDSHAKE ? "ping" : "server/discover");
    }

    public boolean declares(String capability) {
        return capabilities.hasNonNull(capability);
    }

    public ToolSurvey tools() {
        return toolSurvey;
    }

    /** The tools, prompts and resources in the lists that have been fetched. */
    public List<String> listedNames() {
        return listings.values().stream()
                .flatMap(listing -> listing.keys().stream())
                .toList();
    }

    /** Empty unless the list of tools was asked for and not served. */
    Optional<Halt> refusalOfTools() {
        return Optional.ofNullable(listings.get(ListKind.TOOLS)).flatMap(Listing::refusal);
    }

    /** Those that are known so far, without asking. */
    List<JsonNode> knownTools() {
        return Optional.ofNullable(listings.get(ListKind.TOOLS))
                .map(Listing::items)
                .orElse(List.of());
    }

    List<JsonNode> listedTools() {
        ensureTaken();
        return knownTools();
    }

    /** The list as the server first gave it. */
    public Listing listing(ListKind kind) {
        ensureTaken();
        if (!listings.containsKey(kind)) {
            listings.put(kind, listAgain(kind));
        }
        return requireNonNull(listings.get(kind));
    }

    public Listing listAgain(ListKind kind) {
        client.require(kind.method());
        return Listing.fetch(client, kind);
    }

    /** Every question that is not a tool call. */
    public List<Sample> samples() {
        ensureTaken();
        return known().filter(sample -> !sample.question().isToolCall()).toList();
    }

    /** The cheapest question whose reply takes this path. */
    public Sample on(CodePath path) {
        Optional<Sample> sample = switch (path) {
            case RESULT ->
                preferCheap(samples().stream()
                        .filter(candidate -> candidate.question().marker().isEmpty())
                        .toList());
            case ERROR ->
                preferCheap(samples().stream()
                        .filter(candidate -> !candidate.question().marker().isEmpty())
                        .toList());
            case TOOL_RESULT -> preferCheap(toolSurvey.succeededSoFar());
            case TOOL_ERROR -> preferCheap(toolSurvey.unknownToolCalls());
        };
        Sample found = sample.orElseThrow(() -> noSampleOn(path));
        client.require(found.question().method());
        return found;
    }

    private Halt noSampleOn(CodePath path) {
        if (path == CodePath.TOOL_RESULT || (path == CodePath.TOOL_ERROR && !declares("tools"))) {
            return toolSurvey.lacking("No tool call succeeded.");
        }
        Exchange[] lost = unanswered.entrySet().stream()
                .filter(asked -> asked.getKey().isToolCall() == (path == CodePath.TOOL_ERROR)
                        && asked.getKey().marker().isEmpty() == (path == CodePath.RESULT))
                .map(Map.Entry::getValue)
                .limit(1)
                .toArray(Exchange[]::new);
        return path != CodePath.RESULT && Stream.of(lost).anyMatch(Exchange::wasStoppedByGateway)
                ? Halt.sameFault("A gateway stopped the request that this check needs.")
                : Halt.blocked(
                        "The server answered no plain request that this check could use. If it is only slow, raise --timeout.",
                        lost);
    }

    private static Optional<Sample> preferCheap(List<Sample> candidates) {
        return candidates.stream()
                .filter(Sample::isCheap)
                .min(Comparator.comparing((Sample sample) -> !sample.isSuccess())
                        .thenComparing(sample -> !sample.isSmall()))
                .or(() -> candidates.stream()
                        .min(Comparator.comparing(Sample::isLarge).thenComparing(Sample::latency)));
    }

    /** Servers that ignore {@code ping} exist, so a fence is whatever this one is known to answer. */
    Question fenceQuestion() {
        return preferCheap(known().filter(sample -> sample.question().marker().isEmpty()
                                && !sample.question().isToolCall())
                        .filter(sample -> !client.isStruckOut(sample.question().method()))
                        .toList())
                .map(Sample::question)
                .orElse(basicQuestion);
    }

    boolean servesItsFence() {
        return Optional.ofNullable(samples.get(fenceQuestion()))
                .filter(Sample::isSuccess)
                .isPresent();
    }

    public Duration usualLatency() {
        return known().map(Sample::latency).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
    }

    private Stream<Sample> known() {
        unanswered.forEach((question, exchange) ->
                Sample.of(question, exchange).ifPresent(sample -> samples.put(question, sample)));
        unanswered.keySet().removeAll(samples.keySet());
        return List.copyOf(samples.values()).stream();
    }

    List<Sample> samplesOf(Predicate<Question> which) {
        return known().filter(sample -> which.test(sample.question())).toList();
    }

    void ensureTaken() {
        if (started) {
            return;
        }
        started = true;
        if (declares("tools")) {
            listTools();
        }
        take(basicQuestion);
        Stream.of("prompts", "resources")
                .filter(this::declares)
                .forEach(capability -> take(Question.of(capability + "/list")));
        takeVariants(Question::unknownMethod);
    }

    /** Stops at the first that goes unanswered, since the rest would too. */
    void takeVariants(IntFunction<Question> variants) {
        int variant = 0;
        while (variant < VARIANTS && take(variants.apply(variant))) {
            variant++;
        }
    }

    /** Asks twice if need be: a server's first answer is often much slower than the next, and a gateway may have a hiccup. */
    private boolean take(Question question) {
        for (int attempt = 0; attempt < 2 && !client.isStruckOut(question.method()); attempt++) {
            Session session = client.session();
            Exchange exchange = session.send(question, client.plainId());
            client.awaitOrLeave(session, List.of(exchange), PATIENCE, question.method());
            Optional<Sample> sample = Sample.of(question, exchange);
            sample.ifPresentOrElse(taken -> samples.put(question, taken), () -> unanswered.put(question, exchange));
            if (sample.filter(Sample::isSlow).isEmpty() && !exchange.wasTurnedAway()) {
                break;
            }
        }
        return samples.containsKey(question);
    }

    private void listTools() {
        Listing tools = Listing.fetch(client, ListKind.TOOLS);
        listings.put(ListKind.TOOLS, tools);
        if (tools.last().isAnswered()) {
            take(Question.of("tools/list"));
        }
    }
}
