package dev.mcpconformance.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.ledger.Observers;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.spec.Revision;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Applies every rule to one connection. */
public final class Judge extends Observers {
    private final Negotiated negotiated = new Negotiated();
    private final Answers answers = new Answers(negotiated);
    private final Map<String, RuleContext> contexts = new HashMap<>();

    /** The others see the same traffic, and judge nothing. */
    public Judge(List<Rule> rules, Observer... others) {
        List.of(others).forEach(this::add);
        add(negotiated);
        add(answers);
        for (Rule rule : rules) {
            RuleContext context = new RuleContext(negotiated, answers);
            contexts.put(rule.info().id(), context);
            add(rule.observer().apply(context));
        }
    }

    /** The one that the traffic so far shows. */
    public Optional<Revision> revision() {
        return negotiated.revision();
    }

    /** The tools, prompts and resources that have been used with success. */
    public Set<String> usedSubjects() {
        return answers.usedSubjects();
    }

    public Tally tally(Rule rule) {
        return requireNonNull(contexts.get(rule.info().id())).tally();
    }
}
