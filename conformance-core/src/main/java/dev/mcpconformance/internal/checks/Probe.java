package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.PendingCall;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.client.Waits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.survey.Survey;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.Intent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * What one check talks through. A check judges only what is its own. A changed id, a lost reply, a crash or a reply to a
 * notification is found by the rules, and the check reports it if an experiment shows that its input is the cause.
 */
public final class Probe {
    private final Client client;
    private final Survey survey;
    private final String check;
    private final Observations observations;
    private final long seed;

    public Probe(Client client, Survey survey, String check, Observations observations, long seed) {
        this.client = client;
        this.survey = survey;
        this.check = check;
        this.observations = observations;
        this.seed = seed;
    }

    /** What the server offers, and how it answers plain requests. */
    public Survey survey() {
        return survey;
    }

    /** A session that works, with the survey done, so that no other request comes between a check's own. */
    public Session session() {
        survey.ensureTaken();
        return client.session();
    }

    public Waits waits() {
        return client.waits();
    }

    /** Draws the same values each time, and whichever other checks run. */
    public Random random() {
        return new Random(31 * seed + check.hashCode());
    }

    public Exchange ask(Question question) {
        return ask(Input.of(question));
    }

    /** Sends an input by itself, and waits for what comes of it. If a valid request gets no reply, the check ends. */
    public Exchange ask(Input input) {
        survey.ensureTaken();
        return answered(input, client.ask(input.by(check)));
    }

    /** Asks each input, in any order, and expects the same of all. */
    public void askEach(List<Input> inputs, Expectation expectation) {
        survey.ensureTaken();
        client.askEach(
                inputs.stream().map(input -> input.by(check)).toList(),
                (input, sent) -> expect(answered(input, sent), expectation));
    }

    private static Exchange answered(Input input, Exchange sent) {
        if (sent.kind() == Exchange.Kind.REQUEST
                && input.intent() == Intent.VALID
                && !sent.isAnsweredInTime()
                && !sent.isCancelled()) {
            throw Halt.sameFault("The server did not answer " + sent.method() + ".");
        }
        return sent;
    }

    /** Sends inputs together, and does not wait. Those that the server has already failed on are left out. */
    public Map<Exchange, Input> send(List<Input> inputs) {
        survey.ensureTaken();
        return client.send(inputs.stream().map(input -> input.by(check)).toList());
    }

    /** Waits for the replies to requests that were sent together. */
    public void await(Collection<Exchange> requests) {
        client.await(List.copyOf(requests), check);
    }

    /** Makes a call, and holds what it asks until the check answers. It is for a check that steers its calls. */
    public PendingCall hold(Input input) {
        survey.ensureTaken();
        return client.hold(input.by(check));
    }

    /** The same for a call that was made before, if that was on the current session. */
    public Optional<PendingCall> resume(Exchange call) {
        return session()
                .journal()
                .find(call.sent())
                .map(entry -> client.resume(entry.input().by(check), call));
    }

    /** Makes an HTTP request of the check's own, and does not wait. */
    public HttpExchange request(Input input) {
        survey.ensureTaken();
        return client.request(input.by(check));
    }

    /** Opens a new session in this way, accepted or not. The current one ends. */
    public Session open(UnaryOperator<Opening> change) {
        return client.sessions().open(change.apply(client.sessions().plainOpening()), check);
    }

    /** The request of such an opening, if the current connection took it as a repeat. That saves a start. */
    public Optional<Exchange> repeatOpening(UnaryOperator<Opening> change) {
        return client.repeatOpening(change.apply(client.sessions().plainOpening()), check);
    }

    /** A second client of a server over HTTP, until the check ends. It ends now if the server does not accept one. */
    public Probe anotherClient() {
        return anotherClient(http -> {});
    }

    /** The same for one that differs from the first in this way. */
    public Probe anotherClient(Consumer<Requests> difference) {
        survey.ensureTaken();
        Client other = client.beside(check, difference);
        Session session = other.current();
        if (!session.isUsable() || session.revision() != survey.revision()) {
            Finding refused = Faults.warning(
                            "The server did not open a session for a second client while the first was connected. Give each client a session, and a transport, of its own.",
                            session.handshake())
                    .showing(Symptom.ONE_CLIENT_ONLY);
            report(
                    session.threwOnOpening()
                            ? refused.asFailureOf("lifecycle.initialize-answer", "discover.implemented")
                            : refused);
            throw Halt.sameFault("The server did not open a session for a second client.");
        }
        return new Probe(other, survey, check, observations, seed);
    }

    /** Has the exchange judged once its outcome is sure. A finding is confirmed by sending that input again. */
    public void expect(Exchange exchange, Expectation expectation) {
        Session session = client.sessions().senderOf(exchange.sent()).orElseThrow();
        Journal.Entry entry = session.journal().find(exchange.sent()).orElseThrow();
        observations.expect(entry, expectation);
        Runnable judgement = () -> expectation
                .judge(exchange)
                .ifPresent(finding -> observations.add(new Observations.Seen(finding, session, Optional.of(entry))));
        if (exchange.reply()
                .filter(reply -> exchange.id().isValid() && reply.id().equals(exchange.id()))
                .isPresent()) {
            judgement.run();
        } else {
            session.afterwards(judgement);
        }
    }

    /** For a finding that rests on several exchanges. It is confirmed by running the check again. */
    public void report(Finding finding) {
        Session session = finding.sent()
                .flatMap(sent -> client.sessions().senderOf(sent).stream())
                .findFirst()
                .orElseGet(client::current);
        observations.add(new Observations.Seen(finding, session, Optional.empty()));
    }

    /** Whether an earlier step of the check has found something. */
    public boolean hasFound() {
        return !observations.seen().isEmpty();
    }

    /** For what needs no experiment, such as a part that was left out. */
    public Tally tally() {
        return observations.tally();
    }

    /** Does the same with each, and starts no more once a timeout has passed, so that slow tools do not set the length of the run. */
    public <T> void eachInTime(List<T> calls, Consumer<T> body) {
        long start = System.nanoTime();
        for (int at = 0; at < calls.size(); at++) {
            if (Durations.since(start).compareTo(waits().timeout()) > 0) {
                note((calls.size() - at) + " calls were left out. --timeout allows more time.");
                return;
            }
            body.accept(calls.get(at));
        }
    }

    /** Adds to the text of a pass. */
    public void note(String note) {
        observations.tally().note(note);
    }
}
