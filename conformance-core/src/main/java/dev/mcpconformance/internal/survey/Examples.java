package dev.mcpconformance.internal.survey;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.calls.CallsFile;
import dev.mcpconformance.internal.calls.Example;
import dev.mcpconformance.internal.calls.References;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Tool;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.SecretSigns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes the calls of the calls file, in order. One of these serves a whole revision, so that no call is made twice. */
public final class Examples {
    /** What became of one entry. */
    public sealed interface Turn {
        Example example();
    }

    /**
     * The call was made.
     *
     * @param expected the entry's expectations, with their references filled in
     * @param missedNotices says which notifications did not come
     * @param isAfterARestart whether the server has lost its connection since the first entry, and perhaps its state
     */
    public record Made(
            Example example,
            Question question,
            Exchange call,
            Map<JsonPointer, JsonNode> expected,
            Optional<String> missedNotices,
            boolean isAfterARestart)
            implements Turn {}

    /** The call was not made, or said nothing of the tool. */
    public record LeftOut(Example example, Skip skip) implements Turn {}

    /** This revision does not list the tool. */
    public record Unlisted(Example example) implements Turn {}

    private static final int MOST_PLAIN_REQUESTS = 100;

    private final Client client;
    private final Consent consent;
    private final boolean isSelected;
    private final boolean comparesLists;
    private final Consumer<JsonNode> secrets;
    private final List<Turn> turns = new ArrayList<>();
    private final Map<String, JsonNode> values = new HashMap<>();
    private final Set<String> kept = new HashSet<>();

    /** For each name that has no value, why the entries that need it are left out. */
    private final Map<String, Skip> lacking = new HashMap<>();

    private final Map<Question, List<JsonNode>> repeatedAnswers = new HashMap<>();
    private List<ListChanges.Change> listChanges = List.of();
    private Map<String, Tool> tools = Map.of();
    private @Nullable Session session;
    private boolean hasRestarted;
    private boolean hasMadeACallOnce;
    private boolean started;

    /** No call is made unless their check {@code runs}. {@code secrets} is told of each kept value that looks like one. */
    public Examples(Client client, Consent consent, Predicate<String> runs, Consumer<JsonNode> secrets) {
        this.secrets = secrets;
        this.client = client;
        this.consent = consent;
        this.isSelected = runs.test(Label.WRITTEN);
        this.comparesLists = runs.test(ListChanges.CHECK);
        consent.file().map(CallsFile::initialValues).ifPresent(values::putAll);
    }

    /** Makes the calls, if that has not been done. */
    List<Turn> run(Survey survey) {
        if (isSelected && !started && !consent.examples().isEmpty()) {
            tools = survey.listedTools();
            Optional<ListChanges> lists =
                    comparesLists ? unlessHalted(() -> new ListChanges(client, survey)) : Optional.empty();
            lookForARateLimit();
            started = true;
            for (Example example : consent.examples()) {
                Turn turn = take(example, survey);
                turns.add(turn);
                keep(turn);
            }
            listChanges = lists.flatMap(before -> unlessHalted(before::since)).orElse(List.of());
        }
        return List.copyOf(turns);
    }

    /** The entries run whatever befalls the lists, whose own checks report that. */
    private static <T> Optional<T> unlessHalted(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (Halt halt) {
            return Optional.empty();
        }
    }

    List<ListChanges.Change> listChanges(Survey survey) {
        run(survey);
        return listChanges;
    }

    /** Those that the user wrote for this very call, if it may be repeated. */
    List<JsonNode> answersTo(Question call) {
        return repeatedAnswers.getOrDefault(call, List.of());
    }

    /** As many plain requests as the entries will take. They can be made again, so it is better that they meet a limit. */
    private void lookForARateLimit() {
        Input plain = Input.of(client.samples().fence());
        for (int sent = 0;
                sent < Math.min(2 * consent.examples().size(), MOST_PLAIN_REQUESTS) && !client.hasMetARateLimit();
                sent++) {
            client.ask(plain);
        }
    }

    /** The calls of tools that may be repeated: those that succeeded or, if the file was not run, those that need no earlier one. */
    List<Question> repeatable(Survey survey) {
        if (isSelected) {
            return made(survey).stream()
                    .filter(made ->
                            isRepeatableCall(made.example()) && made.call().isSuccess())
                    .map(made -> toRepeat(made.example(), made.question()))
                    .toList();
        }
        tools = survey.listedTools();
        return consent.examples().stream()
                .filter(example -> isRepeatableCall(example)
                        && example.outcome() != Example.Outcome.ERROR
                        && tools.containsKey(example.target())
                        && values.keySet().containsAll(example.references()))
                .map(example -> toRepeat(example, question(example, survey)))
                .toList();
    }

    private Question toRepeat(Example example, Question call) {
        if (values.keySet().containsAll(example.references())) {
            repeatedAnswers.putIfAbsent(call.repeatable(), answersOf(example));
        }
        return call.repeatable();
    }

    private List<JsonNode> answersOf(Example example) {
        return example.answers().stream()
                .map(answer -> References.fill(answer, this::valueOf))
                .toList();
    }

    private static boolean isRepeatableCall(Example example) {
        return example.kind() == Example.Kind.TOOL
                && example.use() != Example.Use.ONCE
                && example.skip().isEmpty();
    }

    List<Made> made(Survey survey) {
        return run(survey).stream()
                .filter(Made.class::isInstance)
                .map(Made.class::cast)
                .toList();
    }

    private Turn take(Example example, Survey survey) {
        if (example.skip().isPresent()) {
            return new LeftOut(
                    example, new Skip(Skip.Reason.NOT_ALLOWED, example.skip().get()));
        }
        try {
            connect(survey);
            if (example.kind() == Example.Kind.TOOL && !isListed(example.target(), survey)) {
                return new Unlisted(example);
            }
            return obstacleTo(example)
                    .<Turn>map(skip -> new LeftOut(example, skip))
                    .orElseGet(() -> make(example, survey));
        } catch (Halt halt) {
            halt.obstacle().ifPresent(client.obstacles()::add);
            return new LeftOut(example, halt.skip());
        }
    }

    /** What an earlier server gave out, such as an id, may mean something else to the next. */
    private void connect(Survey survey) {
        Session working = survey.sessionThatListedTools();
        if (session != null && working != session) {
            hasRestarted = true;
            for (String name : kept) {
                values.remove(name);
                lacking.put(
                        name,
                        new Skip(
                                Skip.Reason.SAME_FAULT,
                                "It needs ${" + name
                                        + "}, which was kept before an earlier entry ended the connection."));
            }
            kept.clear();
        }
        session = working;
    }

    /** An earlier entry may have added the tool. */
    private boolean isListed(String tool, Survey survey) {
        survey.refusalOfTools().ifPresent(halt -> {
            throw halt;
        });
        if (!tools.containsKey(tool) && survey.declares("tools")) {
            tools = survey.toolsIn(survey.listAgain(ListKind.TOOLS));
        }
        return tools.containsKey(tool);
    }

    private Optional<Skip> obstacleTo(Example example) {
        if (example.kind() == Example.Kind.TOOL
                && !requireNonNull(tools.get(example.target())).canBeCalled()) {
            return Optional.of(Skip.notApplicable(Consent.NO_TASKS));
        }
        return example.references().stream()
                .filter(name -> !values.containsKey(name))
                .findFirst()
                .map(name -> requireNonNull(lacking.get(name)));
    }

    private Turn make(Example example, Survey survey) {
        // A call that rests on one which cannot be repeated would not show the same on a fresh connection.
        hasMadeACallOnce |= example.use() == Example.Use.ONCE;
        Question question = question(example, survey);
        ExpectedNotices notices = new ExpectedNotices(client, survey, noticesOf(example), this::resourcesRead);
        AnswerPolicy allowed = example.kind() == Example.Kind.TOOL
                ? consent.answersFor(requireNonNull(tools.get(example.target())))
                : AnswerPolicy.DECLINING;
        client.awaitRoom();
        Exchange call = client.ask(Input.of(notices.prepare(hasMadeACallOnce ? question.onlyOnce() : question))
                .written(example.name())
                .answering(allowed.after(answersOf(example)))
                .by(Label.WRITTEN));
        Optional<String> missed = notices.missedBy(call);
        boolean mustSucceed = example.outcome() == Example.Outcome.SUCCESS;
        requireItArrived(example, call, mustSucceed);
        Map<JsonPointer, JsonNode> expected = new LinkedHashMap<>();
        example.expect().forEach((place, value) -> expected.put(place, References.fill(value, this::valueOf)));
        return call.reply()
                .filter(reply -> mustSucceed && !reply.isSuccess())
                .flatMap(reply -> whyItCouldNotSucceed(example, call, reply))
                .<Turn>map(skip -> new LeftOut(example, skip))
                .orElse(new Made(example, question, call, expected, missed, hasRestarted));
    }

    private static Optional<Skip> whyItCouldNotSucceed(Example example, Exchange call, Message reply) {
        if (call.interaction().wasRefused()
                && example.answers().isEmpty()
                && example.expect().isEmpty()) {
            return Optional.of(new Skip(
                    Skip.Reason.NOT_ALLOWED,
                    "The call asks the user, and the kit declined. Give the entry \"answers\"."));
        }
        return Optional.of(Skip.notApplicable(
                        "It needs more of its client than the kit gives here: it " + ToolErrors.outcome(call) + "."))
                .filter(any -> ToolErrors.needsMoreOfItsClient(call) && !reply.asksForInput());
    }

    private List<Example.Notice> noticesOf(Example example) {
        return example.notifies().stream()
                .map(notice -> new Example.Notice(
                        notice.method(), notice.uri().map(uri -> References.fill(uri, this::valueOf))))
                .toList();
    }

    /** Those of the file's entries whose URIs are known by now. */
    private List<String> resourcesRead() {
        return consent.examples().stream()
                .filter(example -> example.kind() == Example.Kind.RESOURCE
                        && example.skip().isEmpty()
                        && values.keySet().containsAll(example.references()))
                .map(example -> References.fill(example.target(), this::valueOf))
                .toList();
    }

    private static void requireItArrived(Example example, Exchange call, boolean mustSucceed) {
        String notAgain = " the call " + Json.quote(example.name()) + ", and the kit does not send it again. ";
        call.refusal().flatMap(HttpFaults::lackedScope).ifPresent(advice -> {
            throw Halt.blocked("The server refused" + notAgain + advice, call);
        });
        if (call.wasTurnedAway()
                || call.wasStoppedByGateway()
                || (mustSucceed && call.reply().filter(ToolErrors::isLimit).isPresent())) {
            throw Halt.blocked(
                    "A rate limit or a gateway turned away" + notAgain + "Lift the limit for the run.", call);
        }
        if (call.isCancelled() && call.waited().isEmpty()) {
            throw Halt.blocked(
                    "The task was still at work when the kit cancelled it, at the deadline of" + notAgain
                            + "Raise --timeout.",
                    call);
        }
        if (!call.isAnswered()
                && call.refusal().filter(HttpResponse::endsSession).isPresent()) {
            throw Halt.blocked(
                    "The server had lost the session of" + notAgain
                            + "If several instances serve the URL, keep each session on one.",
                    call);
        }
    }

    private JsonNode valueOf(String name) {
        return requireNonNull(values.get(name));
    }

    private Question question(Example example, Survey survey) {
        Function<String, JsonNode> known = this::valueOf;
        String target = example.target();
        return switch (example.kind()) {
            case TOOL ->
                requireNonNull(tools.get(target))
                        .call(
                                example.arguments()
                                        .map(arguments -> References.fill(arguments, known))
                                        .orElseGet(requireNonNull(tools.get(target))::derivedArguments),
                                "");
            case RESOURCE -> Offers.read(References.fill(target, known));
            case PROMPT ->
                example.arguments()
                        .map(arguments -> Offers.get(target, References.fillAsText(arguments, known)))
                        .orElseGet(() -> survey.offers().get(target));
        };
    }

    private void keep(Turn turn) {
        turn.example().keep().forEach((name, place) -> {
            Optional<JsonNode> value = turn instanceof Made made
                    ? made.call().reply().map(Message::answer).map(answer -> answer.at(place))
                    : Optional.empty();
            values.remove(name);
            value.filter(found -> !found.isMissingNode()).ifPresent(found -> {
                values.put(name, found);
                kept.add(name);
                if (SecretSigns.isSecretName(name) || SecretSigns.isSecretPlace(place)) {
                    secrets.accept(found);
                }
            });
            lacking.put(
                    name,
                    new Skip(
                            turn instanceof LeftOut out ? out.skip().reason() : Skip.Reason.SAME_FAULT,
                            "It needs ${" + name + "}, which the entry "
                                    + Json.quote(turn.example().name()) + " did not give."));
        });
    }
}
