package dev.mcpconformance.internal.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Connector;
import dev.mcpconformance.internal.client.DirectClient;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Scout;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.Ruling;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Grouping;
import dev.mcpconformance.internal.run.Mishaps;
import dev.mcpconformance.internal.run.Outcome;
import dev.mcpconformance.internal.run.Results;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Message;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A user's own test on a connection of its own. The rules judge all its traffic when it ends. */
public final class Conversation {
    /** The connection did not open, or the server went past a limit. */
    public static final class Broken extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Broken(List<Result> results) {
            super(
                    results.stream()
                            .filter(Result::isProblem)
                            .map(ResultText::of)
                            .collect(Collectors.joining("\n\n")),
                    null,
                    false,
                    false);
        }
    }

    private final CheckInfo test;
    private final Settings settings;
    private final Connector connector;
    private final Results results;
    private final Client client;
    private final DirectClient direct;
    private final Session session;
    private final Set<Exchange> unawaited = new LinkedHashSet<>();
    private boolean ended;

    /** Opens in the first revision that a run with these settings would test. It declares roots, and what else is {@code answered}. */
    public Conversation(Target target, Settings settings, CheckInfo test, Set<ClientMethod> answered) {
        this.test = test;
        this.settings = settings;
        this.connector = new Connector(target, settings.limits(), () -> new Observer() {});
        this.results = new Results(
                Secrets.of(target, Consent.of(settings.tools(), target.environment())),
                connector::transport,
                settings,
                Optional.of(target));
        Scout scout = new Scout(
                connector,
                Stream.of(ClientMethod.ELICITATION, ClientMethod.SAMPLING)
                        .filter(kind -> !answered.contains(kind))
                        .collect(Collectors.toSet()));
        this.client = new Client(connector, scout, open(scout));
        this.direct = client.direct();
        this.session = direct.session();
    }

    private Session open(Scout scout) {
        List<Session> opened = new ArrayList<>();
        Discovery discovery = new Discovery(connector, scout, settings, results, opened::add);
        try {
            connector.logIn(new LoginWatch(results.secrets(), Optional.empty(), Progress.NONE));
            discovery.runUntil(() -> !opened.isEmpty());
        } catch (RuntimeException e) {
            results.addError(Mishaps.precondition(e), discovery.revision(), Mishaps.explain(e));
        }
        if (opened.isEmpty()) {
            connector.close();
            throw new Broken(results.all());
        }
        return opened.get(0);
    }

    /** The next such request of the server gets this result. */
    public void answerNext(ClientMethod kind, JsonNode result) {
        session.answerNext(kind, result);
    }

    /** Waits for the reply. Once the test has given answers, it takes a call through its rounds and returns the last. */
    public Exchange lastRoundOf(Exchange call) {
        awaitReply(call);
        return guarded(() -> direct.continueRounds(call));
    }

    public Exchange request(String method, ObjectNode params) {
        return send(Frame.of(session.request(Question.of(method, params), session.nextId())));
    }

    public Exchange send(String frame) {
        return send(Frame.of(frame));
    }

    private Exchange send(Frame frame) {
        Exchange exchange = direct.send(List.of(Input.unlabelled(frame))).get(0);
        if (exchange.kind() == Exchange.Kind.REQUEST) {
            unawaited.add(exchange);
        } else {
            session.listenFor(client.waits().silence());
        }
        return exchange;
    }

    public Optional<Message> awaitReply(Exchange exchange) {
        unawaited.remove(exchange);
        return guarded(() -> {
            if (exchange.kind() == Exchange.Kind.REQUEST) {
                direct.await(List.of(exchange));
            } else {
                session.waitUntil(() -> session.isOver(exchange), client.waits().timeout());
            }
            return exchange.reply();
        });
    }

    /** Returns the request that proves the silence if it is answered. */
    public Exchange awaitSilence(Exchange exchange) {
        unawaited.remove(exchange);
        return guarded(() -> {
            Exchange fence = direct.fence(client.waits().timeout());
            session.waitUntil(exchange::isAnswered, client.waits().silence());
            return fence;
        });
    }

    /**
     * Ends the conversation on a failed assertion. Returns that failure, and then the rules' other problems.
     *
     * @param finding asked for once every exchange has its fate
     */
    public List<Result> fail(Supplier<Finding> finding) {
        List<Outcome> rules = close();
        Finding own = finding.get().asFailureBy(Ruling.EXPECTATION_UNMET);
        // The failure already tells what a rule saw of the same frames.
        Predicate<Outcome> isTold = rule -> own.symptom().isOfPairing()
                && rule.tally().findings().allMatch(seen -> seen.symptom() == own.symptom());
        return problems(
                Stream.concat(Stream.of(Outcome.of(test, own)), rules.stream().filter(isTold.negate()))
                        .toList());
    }

    /** The problems that the rules found, unless they have been told. */
    public List<Result> end() {
        return problems(close());
    }

    private List<Outcome> close() {
        if (ended) {
            return List.of();
        }
        ended = true;
        try (connector) {
            // The rules can miss a reply only once it has been waited for.
            direct.await(List.copyOf(unawaited));
            client.sessions().end();
        } catch (LimitExceeded | UncheckedIOException | Halt e) {
            return List.of(unfinished(e));
        }
        List<Judge> judges = List.of(session.judge());
        return Rules.ALL.stream()
                .filter(rule -> rule.info().appliesTo(client.revision(), client.transport())
                        && !settings.selection().skips(rule.info()))
                .map(rule -> Outcome.of(rule, judges))
                .toList();
    }

    private List<Result> problems(List<Outcome> outcomes) {
        int told = results.all().size();
        results.add(client.revision(), outcomes);
        List<Result> judged = results.all().stream()
                .skip(told)
                .map(result -> settings.baselines().excuse(result) ? result.withVerdict(Verdict.KNOWN) : result)
                .toList();
        return Grouping.apply(judged).stream().filter(Result::isProblem).toList();
    }

    private <T> T guarded(Supplier<T> wait) {
        try {
            return wait.get();
        } catch (LimitExceeded | UncheckedIOException | Halt e) {
            client.sessions().drop();
            throw new Broken(problems(List.of(unfinished(e))));
        }
    }

    private static Outcome unfinished(RuntimeException e) {
        return Outcome.of(e instanceof Halt ? Catalogue.INCOMPLETE : Catalogue.LIMIT, Mishaps.explain(e));
    }
}
