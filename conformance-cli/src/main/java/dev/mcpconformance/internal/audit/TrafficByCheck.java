package dev.mcpconformance.internal.audit;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.replay.Dialogue;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.rules.Rule;
import dev.mcpconformance.internal.run.Transcripts;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Label;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Files each exchange of one connection under the check that sent it, and under every rule that found fault with it. It is
 * told of each event just after the rules, so a finding that is new belongs to that event.
 */
final class TrafficByCheck implements Observer {
    private final Dialogue dialogue;
    private final List<Rule> rules;
    private final Transcripts transcripts;
    private final List<Tally> tallies;
    private final long[] findings;
    private final Map<Exchange, Set<String>> faulted = new HashMap<>();
    private @Nullable Frame latest;
    private List<String> faultedLatest = List.of();

    TrafficByCheck(Dialogue dialogue, List<Rule> rules, Transcripts transcripts) {
        this.dialogue = dialogue;
        this.rules = rules;
        this.transcripts = transcripts;
        this.tallies = rules.stream().map(dialogue.judge()::tally).toList();
        this.findings = new long[rules.size()];
    }

    @Override
    public void sent(Exchange exchange) {
        note(exchange, rulesWithNewFindings());
    }

    @Override
    public void received(Frame frame) {
        latest = frame;
        faultedLatest = rulesWithNewFindings();
    }

    @Override
    public void paired(Exchange exchange, Message reply) {
        note(exchange, reply.frame().equals(latest) ? faultedLatest : List.of());
        note(exchange, rulesWithNewFindings());
    }

    @Override
    public void finished(HttpExchange http) {
        List<String> found = rulesWithNewFindings();
        http.asker().ifPresent(asker -> note(asker, found));
    }

    @Override
    public void stray(Message reply) {
        rulesWithNewFindings(); // They concern no exchange.
    }

    @Override
    public void quit(Event.Ended ending, Exchange last) {
        note(last, rulesWithNewFindings());
    }

    @Override
    public void settled(Exchange exchange) {
        Set<String> authors = new LinkedHashSet<>(Objects.requireNonNullElse(faulted.remove(exchange), Set.of()));
        authors.addAll(rulesWithNewFindings());
        authors.add(exchange.sent().label().map(Label::check).orElse(""));
        Revision revision = dialogue.revision().orElse(Era.HANDSHAKE.newest());
        authors.forEach(author -> transcripts.settled(exchange, revision, author));
    }

    private void note(Exchange exchange, List<String> ruleIds) {
        // An HTTP response may outlast its exchange's stay in the ledger.
        if (!ruleIds.isEmpty() && !exchange.hasFate()) {
            faulted.computeIfAbsent(exchange, first -> new LinkedHashSet<>()).addAll(ruleIds);
        }
    }

    private List<String> rulesWithNewFindings() {
        List<String> ids = new ArrayList<>();
        for (int at = 0; at < findings.length; at++) {
            long count = tallies.get(at).count();
            if (count > findings[at]) {
                findings[at] = count;
                ids.add(rules.get(at).info().id());
            }
        }
        return ids;
    }
}
