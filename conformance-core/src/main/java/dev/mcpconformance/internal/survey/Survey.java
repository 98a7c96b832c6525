package dev.mcpconformance.internal.survey;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Limits;
import dev.mcpconformance.internal.client.Scout;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Samples;
import dev.mcpconformance.internal.inputs.Tool;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the server offers in one revision, and how it answers plain requests. Each thing is asked once, when a check first
 * needs it, so that a narrow run sends little. Faults on the way are left to the rules.
 */
public final class Survey {
    private static final int VARIANTS = 3;

    private final Client client;
    private final Session first;
    private final Scout scout;
    private final Predicate<String> isSkipped;
    private final Consent consent;
    private final Examples examples;
    private final ToolSurvey tools;
    private final Offers offers = new Offers(this);
    private final Map<ListKind, Listing> listings = new EnumMap<>(ListKind.class);
    private final List<Question> basics = new ArrayList<>();
    private final Set<Question> askedTwice = new HashSet<>();
    private Map<String, Tool> knownTools = Map.of();
    private @Nullable Session listedToolsOn;

    /** The survey reads no resource and gets no prompt if the check of that {@code isSkipped}. */
    public Survey(
            Client client,
            Session first,
            Scout scout,
            Consent consent,
            Examples examples,
            Predicate<String> isSkipped) {
        this.client = client;
        this.first = first;
        this.scout = scout;
        this.isSkipped = isSkipped;
        this.consent = consent;
        this.examples = examples;
        this.tools = new ToolSurvey(client, this);
    }

    public Revision revision() {
        return client.revision();
    }

    public TransportKind transport() {
        return client.transport();
    }

    public Limits limits() {
        return client.limits();
    }

    public JsonNode capabilities() {
        return first.capabilities();
    }

    public boolean declares(String capability) {
        return capabilities().hasNonNull(capability);
    }

    /** Ends the check unless the server declares this capability. */
    public void require(String capability) {
        if (!declares(capability)) {
            throw Halt.notApplicable("The server does not declare the " + capability + " capability.");
        }
    }

    /** How a server of the stateless era alone refused {@code initialize}, if it was sent one. */
    public Optional<Exchange> refusedInitialize() {
        return scout.refusedInitialize();
    }

    /** The opening request of first contact. */
    public Exchange handshake() {
        return first.handshake();
    }

    /** An opening request that the server lost while it started, though it served the same one later. */
    public Optional<Exchange> lostOpening() {
        return scout.deafAtStart().map(Session::handshake);
    }

    public ToolSurvey tools() {
        return tools;
    }

    public Consent consent() {
        return consent;
    }

    /** What became of each entry of the calls file. */
    public List<Examples.Turn> examples() {
        return examples.run(this);
    }

    /** The lists that those entries have changed. */
    public List<ListChanges.Change> listChanges() {
        return examples.listChanges(this);
    }

    /** Whether a tool call may ask to be run as a task. */
    public boolean runsToolsAsTasks() {
        return revision() == Revision.V2025_11_25
                && capabilities().at("/tasks/requests/tools/call").isObject();
    }

    Map<String, Tool> toolsIn(Listing listing) {
        return Tool.byName(listing.items(), runsToolsAsTasks());
    }

    /** A call of a tool, answered as the user has written or allowed. */
    Input inputFor(Question call) {
        AnswerPolicy allowed = Optional.ofNullable(knownTools.get(call.name()))
                .map(consent::answersFor)
                .orElse(AnswerPolicy.DECLINING);
        return Input.of(call).about(call.name()).answering(allowed.after(examples.answersTo(call)));
    }

    List<Examples.Made> written() {
        return examples.made(this);
    }

    List<Question> repeatableExamples() {
        return examples.repeatable(this);
    }

    public Offers offers() {
        return offers;
    }

    /** Whether rate limits have cost so much time that each request counts as slow. */
    public boolean isHeavilyThrottled() {
        return client.isHeavilyThrottled();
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
    Map<String, Tool> knownTools() {
        return knownTools;
    }

    /** By name. */
    public Map<String, Tool> listedTools() {
        ensureTaken();
        return knownTools;
    }

    /** Empty unless the server has said which tools it has, if any. It does not ask. */
    public Optional<Map<String, Tool>> toolsIfKnown() {
        return Optional.of(knownTools)
                .filter(any -> !declares("tools")
                        || (listings.containsKey(ListKind.TOOLS)
                                && refusalOfTools().isEmpty()));
    }

    /** A session that works. A client lists tools before it calls one, and the rules learn their schemas from that. */
    Session sessionThatListedTools() {
        if (client.session() != listedToolsOn && !listedTools().isEmpty()) {
            listAgain(ListKind.TOOLS);
        }
        return client.session();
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
        Listing listing = Listing.fetch(client, kind);
        if (kind == ListKind.TOOLS) {
            listedToolsOn = client.current();
        }
        return listing;
    }

    /** The answers to {@code ping}, to the first page of each list, and to a few unknown methods. */
    public List<Sample> samples() {
        ensureTaken();
        return basics.stream()
                .flatMap(question -> client.samples().of(question).stream())
                .toList();
    }

    /** One cheap question for each list and each tool that has succeeded so far. It asks nothing. */
    public List<Question> served() {
        return client.samples().served();
    }

    /** The cheapest request that the server serves. */
    public Sample usual() {
        ensureTaken();
        return client.samples()
                .of(client.samples().fence())
                .orElseThrow(
                        () -> Halt.blocked(
                                "The server answered no plain request that this check could use. If it is only slow, raise --timeout."));
    }

    /** The cheapest question whose reply takes this route. The check ends if the server has none that the kit may ask. */
    public Sample require(Route route) {
        return on(route)
                .orElseThrow(() -> route == Route.TOOL_RESULT
                        ? tools.lacking(
                                client.samples().interactiveCalls().isEmpty()
                                        ? "No tool call succeeded."
                                        : "No tool call succeeded without asking for input or starting a task.")
                        : Halt.notApplicable("The server answered no request that this check could use."));
    }

    private Optional<Sample> on(Route route) {
        ensureTaken();
        return switch (route) {
            case BASIC -> client.samples().of(client.samples().basic());
            case UNKNOWN_METHOD -> client.samples().of(Question.unknownMethod(0));
            case TOOLS, PROMPTS, RESOURCES, TEMPLATES -> {
                ListKind kind = ListKind.valueOf(route.name());
                yield firstOf(route, kind.capability(), () -> List.of(Question.of(kind.method())));
            }
            case TOOL_RESULT ->
                tools.succeededSoFar().stream()
                        .min(Comparator.comparing((Sample sample) -> !sample.isCheap())
                                .thenComparing(sample -> !sample.isSmall())
                                .thenComparing(sample -> sample.isCheap() ? Duration.ZERO : sample.latency()));
            case UNKNOWN_TOOL -> tools.unknownToolCalls().stream().findFirst();
            case TOOL_ERROR -> tools.failingCall();
            case PROMPT -> unlessSkipped(route, "prompts", offers::gets);
            case UNKNOWN_PROMPT -> unlessSkipped(route, "prompts", () -> List.of(Offers.UNKNOWN_PROMPT));
            case RESOURCE -> unlessSkipped(route, "resources", offers::reads);
            case UNKNOWN_RESOURCE ->
                unlessSkipped(
                        route, "resources", () -> offers.hasCatchAll() ? List.of() : List.of(Offers.UNKNOWN_RESOURCE));
            case COMPLETION ->
                unlessSkipped(
                        route, "completions", () -> offers.completion().stream().toList());
        };
    }

    private Optional<Sample> unlessSkipped(Route route, String capability, Supplier<List<Question>> questions) {
        return isSkipped.test(route.check()) ? Optional.empty() : firstOf(route, capability, questions);
    }

    /** The first question that succeeds, or else the first that is answered. */
    private Optional<Sample> firstOf(Route route, String capability, Supplier<List<Question>> questions) {
        Optional<Sample> refused = Optional.empty();
        for (Question question : declares(capability) ? questions.get() : List.<Question>of()) {
            Optional<Sample> sample = take(question, route);
            if (sample.isEmpty() || sample.get().isSuccess()) {
                return sample.isPresent() ? sample : refused;
            }
            refused = refused.or(() -> sample);
        }
        return refused;
    }

    public void ensureTaken() {
        if (!basics.isEmpty()) {
            return;
        }
        basics.add(client.samples().basic());
        take(client.samples().basic(), Route.BASIC);
        for (ListKind kind : List.of(ListKind.TOOLS, ListKind.PROMPTS, ListKind.RESOURCES)) {
            if (declares(kind.capability())) {
                if (kind == ListKind.TOOLS) {
                    Listing listing = listAgain(kind);
                    listings.put(kind, listing);
                    knownTools = toolsIn(listing);
                }
                basics.add(Question.of(kind.method()));
                take(Question.of(kind.method()), Route.of(kind));
            }
        }
        takeVariants(Question::unknownMethod, Route.UNKNOWN_METHOD).forEach(sample -> basics.add(sample.question()));
        samples().stream()
                .filter(sample -> !sample.isLarge())
                .forEach(sample -> client.waits().noteLatency(sample.latency()));
    }

    /** Stops at the first that goes unanswered, since the rest would too. */
    List<Sample> takeVariants(IntFunction<Question> variants, Route route) {
        return IntStream.range(0, VARIANTS)
                .mapToObj(variant -> take(variants.apply(variant), route))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    /** A slow answer is asked for once more, since a server's first is often much slower than the next. */
    private Optional<Sample> take(Question question, Route route) {
        Samples samples = client.samples();
        Input input = Input.of(question)
                .by(route.check())
                .waiting(route == Route.RESOURCE ? Input.Patience.TIMEOUT_THEN_CANCEL : Input.Patience.USUAL);
        if (!samples.wasAsked(question) && client.objectionTo(input).isEmpty()) {
            client.ask(input);
        }
        if (samples.of(question)
                        .filter(sample -> sample.isSlow()
                                && sample.latency().compareTo(client.waits().brief()) < 0)
                        .isPresent()
                && askedTwice.add(question)) {
            client.ask(input);
        }
        return samples.of(question);
    }

    /** False if the server has already hung, exited or stayed silent on such input. */
    public boolean maySend(Input input) {
        return client.objectionTo(input).isEmpty();
    }
}
