package dev.mcpconformance.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.SseEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Applies every rule to one connection. */
public final class Judge implements Observer {
    private final Terms terms = new Terms();
    private final Answers answers = new Answers(terms);
    private final Map<String, Bench> benches = new HashMap<>();
    private final List<Observer> observers = new ArrayList<>();

    /** The others see the same traffic, and judge nothing. */
    public Judge(List<Rule> rules, Observer... others) {
        observers.addAll(List.of(others));
        observers.add(terms);
        observers.add(answers);
        for (Rule rule : rules) {
            Bench bench = new Bench(terms, answers);
            benches.put(rule.info().id(), bench);
            observers.add(rule.observer().apply(bench));
        }
    }

    /** The one that the traffic so far shows. */
    public Optional<Revision> revision() {
        return terms.revision();
    }

    /** The tools, prompts and resources that have been used with success. */
    public Set<String> usedSubjects() {
        return answers.usedSubjects();
    }

    public Tally tally(Rule rule) {
        return requireNonNull(benches.get(rule.info().id())).tally();
    }

    @Override
    public void sent(Exchange exchange) {
        observers.forEach(observer -> observer.sent(exchange));
    }

    @Override
    public void received(Frame frame) {
        observers.forEach(observer -> observer.received(frame));
    }

    @Override
    public void paired(Exchange exchange, Message reply) {
        observers.forEach(observer -> observer.paired(exchange, reply));
    }

    @Override
    public void orphaned(Message reply) {
        observers.forEach(observer -> observer.orphaned(reply));
    }

    @Override
    public void settled(Exchange exchange) {
        observers.forEach(observer -> observer.settled(exchange));
    }

    @Override
    public void stray(Message reply) {
        observers.forEach(observer -> observer.stray(reply));
    }

    @Override
    public void quit(Event.Ended ending, Exchange last) {
        observers.forEach(observer -> observer.quit(ending, last));
    }

    @Override
    public void dispatched(HttpExchange http, SseEvent.Fields event) {
        observers.forEach(observer -> observer.dispatched(http, event));
    }

    @Override
    public void finished(HttpExchange http) {
        observers.forEach(observer -> observer.finished(http));
    }

    @Override
    public void closed() {
        observers.forEach(Observer::closed);
    }
}
