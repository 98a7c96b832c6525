package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Limits;
import dev.mcpconformance.internal.probe.Peer;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.result.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Requests of several clients. Each draws its ids in step with the others, so that they are the same. */
final class Crowd {
    /** Time for a client to take in what came while another was waited for. */
    private static final Duration TO_CATCH_UP = Duration.ofMillis(25);

    private final List<Peer> clients;
    private final Map<Peer, List<Exchange>> sent = new LinkedHashMap<>();
    private final Map<Exchange, Question> questions = new LinkedHashMap<>();

    Crowd(List<Peer> clients) {
        this.clients = clients;
    }

    Exchange send(int client, Question question) {
        Peer peer = clients.get(client);
        Exchange request = peer.send(question, peer.plainId());
        sent.computeIfAbsent(peer, first -> new ArrayList<>()).add(request);
        questions.put(request, question);
        return request;
    }

    boolean awaitBriefly(Duration most) {
        long start = System.nanoTime();
        sent.forEach((peer, requests) ->
                peer.awaitBriefly(requests, Durations.longer(most.minus(Durations.since(start)), TO_CATCH_UP)));
        return questions.keySet().stream().allMatch(Exchange::isAnswered);
    }

    /** All share one timeout. */
    void await(Duration timeout) {
        Duration silence = timeout;
        for (Map.Entry<Peer, List<Exchange>> ofClient : sent.entrySet()) {
            silence = ofClient.getKey().await(ofClient.getValue(), silence) ? silence : Limits.QUIET;
        }
    }

    Map<Exchange, Question> questions() {
        return Collections.unmodifiableMap(questions);
    }

    /** Ends every session, and gives every request its fate. */
    void leave() {
        clients.forEach(Peer::close);
    }
}
