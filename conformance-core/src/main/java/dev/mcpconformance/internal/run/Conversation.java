package dev.mcpconformance.internal.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Client;
import dev.mcpconformance.internal.probe.Connector;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.RawProbe;
import dev.mcpconformance.internal.probe.Scout;
import dev.mcpconformance.internal.probe.Session;
import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.Ruling;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Message;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
    private final RawProbe probe;
    private boolean ended;

    /** Opens in the first revision that a run with these settings would test. */
    public Conversation(Target target, Settings settings, CheckInfo test) {
        this.test = test;
        this.settings = settings;
        this.connector = new Connector(target, settings.limits(), () -> new Judge(Rules.ALL));
        this.results = new Results(Secrets.of(target, settings), connector::transport, settings);
        Scout scout = new Scout(connector);
        this.client = new Client(connector, scout, open(scout), settings.tools());
        this.probe = new RawProbe(client);
    }

    private Session open(Scout scout) {
        List<Session> opened = new ArrayList<>();
        Discovery discovery = new Discovery(scout, settings, results, opened::add);
        try {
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

    public Exchange request(String method, ObjectNode params) {
        return probe.request(Question.of(method, params));
    }

    public Exchange send(String frame) {
        return probe.send(Frame.of(frame));
    }

    public Optional<Message> awaitReply(Exchange exchange) {
        return guarded(() -> probe.awaitReply(exchange));
    }

    /** Returns the request that proves the silence if it is answered. */
    public Exchange awaitSilence(Exchange exchange) {
        return guarded(() -> probe.awaitSilence(exchange));
    }

    /**
     * Ends the conversation on a failed assertion. Returns that failure, and then the rules' other problems.
     *
     * @param finding asked for once every exchange has its fate
     */
    public List<Result> fail(Supplier<Finding> finding) {
        List<Outcome> rules = close();
        return problems(Stream.concat(
                        Stream.of(Outcome.of(test, finding.get().asFailureBy(Ruling.EXPECTATION_UNMET))),
                        rules.stream())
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
            probe.end();
        } catch (LimitExceeded | UncheckedIOException | Halt e) {
            return List.of(unfinished(e));
        }
        List<Judge> judges = client.connections().stream().map(Outcome::judgeOf).toList();
        return Rules.ALL.stream()
                .filter(rule -> rule.info().appliesTo(client.revision(), client.transport())
                        && !settings.selection().skips(rule.info()))
                .map(rule -> Outcome.of(rule, judges))
                .toList();
    }

    private List<Result> problems(List<Outcome> outcomes) {
        int told = results.all().size();
        results.add(client.revision(), outcomes);
        return results.all().stream()
                .skip(told)
                .filter(Result::isProblem)
                .map(result -> settings.baselines().excuse(result) ? result.withVerdict(Verdict.KNOWN) : result)
                .toList();
    }

    private <T> T guarded(Supplier<T> wait) {
        try {
            return wait.get();
        } catch (LimitExceeded | UncheckedIOException | Halt e) {
            client.dropSession();
            throw new Broken(problems(List.of(unfinished(e))));
        }
    }

    private static Outcome unfinished(RuntimeException e) {
        return Outcome.of(e instanceof Halt ? Catalogue.INCOMPLETE : Catalogue.LIMIT, Mishaps.explain(e));
    }
}
