package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Limits;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Requests in flight together, drawn from a pool of questions whose answers are known. */
final class Burst {
    static final String BLAME = "many requests at once";
    static final String USUAL_ADVICE = "Keep each id with its own request, and write replies under one lock.";
    private static final int PILOT = 24;
    private static final Duration TIME_BUDGET = Duration.ofSeconds(3);
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int BYTE_BUDGET = 1 << 20;
    private static final int CALLS_OF_A_SLOW_TOOL = 2;

    private static final int ASKINGS_FOR_A_LONG_LIST = 4;

    private final Probe server;
    private final List<Sample> pool;
    private final Map<Exchange, Question> sent = new LinkedHashMap<>();
    private final IdentityHashMap<Sample, Integer> uses = new IdentityHashMap<>();
    private final Deque<Sample> deck = new ArrayDeque<>();
    private String advice = USUAL_ADVICE;

    private Burst(Probe server, List<Sample> pool) {
        this.server = server;
        this.pool = pool;
    }

    static Burst of(Probe server, List<Sample> samples) {
        if (server.limits().maxInFlight() < 2) {
            throw Halt.notAllowed("--max-in-flight allows no two requests at once.");
        }
        server.require(BLAME);
        List<Sample> pool = samples.stream()
                .filter(sample -> sample.size() <= BYTE_BUDGET
                        && server.isSafe(sample.question().method()))
                .toList();
        if (pool.isEmpty()) {
            throw Halt.blocked("The server answered no request that could be repeated.");
        }
        return new Burst(server, pool);
    }

    static List<Sample> everything(Probe server) {
        return around(server, server.survey().tools().succeeded());
    }

    /** The same without waiting for a slow tool. */
    static List<Sample> soFar(Probe server) {
        return around(server, server.survey().tools().succeededSoFar());
    }

    private static List<Sample> around(Probe server, List<Sample> calls) {
        return Stream.of(
                        server.survey().samples(),
                        calls,
                        server.survey().tools().unknownToolCalls())
                .flatMap(List::stream)
                .toList();
    }

    /** Some races show only in calls that succeed, so others stand in only if none does. */
    static List<Sample> toolCalls(Probe server) {
        List<Sample> succeeded = server.survey().tools().succeededSoFar();
        if (succeeded.stream().anyMatch(sample -> sample.size() <= BYTE_BUDGET)) {
            return succeeded;
        }
        // This ends the check with the reason, if those went unanswered too.
        server.survey().on(CodePath.TOOL_ERROR);
        return server.survey().tools().unknownToolCalls();
    }

    Burst advising(String advice) {
        this.advice = advice;
        return this;
    }

    /** A server that is slow with a small burst gets a smaller large one, so that it does not set the length of the run. */
    Burst sendUpTo(int most, Delivery delivery) {
        long alone = pool.stream()
                .mapToLong(sample -> sample.latency().toNanos())
                .sorted()
                .skip(pool.size() / 2)
                .findFirst()
                .orElseThrow();
        long count = most;
        if (alone * most > TIME_BUDGET.toNanos()) {
            long start = System.nanoTime();
            send(shuffledIds(PILOT), delivery);
            count = Math.min(most, PILOT * TIME_BUDGET.toNanos() / Math.max(1, System.nanoTime() - start));
        }
        return count > PILOT && server.isServing() ? send(shuffledIds((int) count), delivery) : this;
    }

    Burst send(List<Id> ids, Delivery delivery) {
        int window = Math.min(ids.size(), server.limits().maxInFlight());
        for (int from = 0; from < ids.size() && (from == 0 || isAllAnswered()); from += window) {
            launch(ids.subList(from, Math.min(ids.size(), from + window)), delivery, index -> List.of());
            awaitAll();
        }
        return this;
    }

    /** Sends other frames between the requests, all in one write. */
    void sendBetween(int count, IntFunction<Frame> between, Consumer<Exchange> others) {
        launch(
                        Stream.generate(server::plainId)
                                .limit(Math.min(count, server.limits().maxInFlight()))
                                .toList(),
                        Delivery.ONE_WRITE,
                        index -> List.of(between.apply(index)))
                .forEach(others);
        awaitAll();
    }

    /** Sends a slow request and then quick ones. Returns the slow one once the others are in, or seem to wait for it. */
    Exchange overtake(Question slowQuestion, int count) {
        Exchange slow = server.send(server.request(slowQuestion, server.plainId()));
        launch(
                shuffledIds(Math.min(count, server.limits().maxInFlight() - 1)),
                Delivery.WRITE_EACH,
                index -> List.of());
        server.awaitBriefly(List.copyOf(sent.keySet()), Limits.QUIET);
        enter(slow, slowQuestion);
        return slow;
    }

    private List<Exchange> launch(List<Id> ids, Delivery delivery, IntFunction<List<Frame>> between) {
        Map<Id, Question> questions = new HashMap<>();
        List<Frame> frames = new ArrayList<>();
        for (Id id : ids) {
            frames.addAll(between.apply(questions.size()));
            Question question = draw().question();
            questions.put(id, question);
            frames.add(server.request(question, id));
        }
        List<Exchange> others = new ArrayList<>();
        for (Exchange exchange : server.send(frames, delivery)) {
            Question question = questions.get(exchange.id());
            if (question == null) {
                others.add(exchange);
            } else {
                enter(exchange, question);
            }
        }
        return others;
    }

    private void enter(Exchange request, Question question) {
        sent.put(request, question);
        server.claim(request);
    }

    /** Deals like cards, so that neighbours differ and every question is asked. */
    private Sample draw() {
        if (deck.isEmpty()) {
            List<Sample> left = new ArrayList<>(pool.stream()
                    .filter(sample -> uses.getOrDefault(sample, 0) < allowance(sample))
                    .toList());
            if (left.isEmpty()) {
                left.add(Collections.min(
                        pool, Comparator.comparing(Sample::isLarge).thenComparing(Sample::latency)));
            }
            Collections.shuffle(left, server.random());
            deck.addAll(left);
        }
        Sample sample = deck.removeFirst();
        uses.merge(sample, 1, Integer::sum);
        return sample;
    }

    private int allowance(Sample sample) {
        if (sample.isLarge()) {
            return BYTE_BUDGET / sample.size();
        }
        boolean holdsUpOthers = sample.isSlow()
                && pool.stream().anyMatch(Sample::isCheap)
                && !server.survey().tools().isNamed(sample);
        if (holdsUpOthers) {
            return CALLS_OF_A_SLOW_TOOL;
        }
        return sample.isSmall() || sample.question().isToolCall() ? Integer.MAX_VALUE : ASKINGS_FOR_A_LONG_LIST;
    }

    private List<Id> shuffledIds(int count) {
        boolean both = server.isSafe("string ids") && server.isSafe("integer ids");
        List<Id> ids = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            ids.add(both ? server.session().plainId(index % 2 == 1) : server.plainId());
        }
        Collections.shuffle(ids, server.random());
        return ids;
    }

    Burst awaitAll() {
        Duration slowest = pool.stream()
                .map(Sample::latency)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        List<Exchange> open = sent.keySet().stream()
                .filter(request -> !request.isAnswered() && !request.isCancelled())
                .toList();
        server.await(open, PATIENCE.plus(slowest.multipliedBy(3)), BLAME);
        return this;
    }

    private boolean isAllAnswered() {
        return sent.keySet().stream().allMatch(Exchange::isAnswered);
    }

    void judge() {
        List<Exchange> requests = List.copyOf(sent.keySet());
        server.afterwards(() -> new BurstVerdict(requests, advice).findings().forEach(server::report));
        // While ids come back changed, a crossed answer is only a symptom.
        boolean idsHold = requests.stream()
                .allMatch(request -> request.reply()
                        .filter(reply -> !reply.id().equals(request.id()))
                        .isEmpty());
        Optional<Finding> crossed =
                idsHold ? new Crossings(server, soFar(server)).find(sent, advice) : Optional.empty();
        crossed.ifPresent(server::report);
        boolean complete = requests.stream().allMatch(request -> request.isAnswered() || request.isCancelled());
        server.noteBurst(requests.size(), idsHold && crossed.isEmpty() && complete);
        if (!complete) {
            server.noteLossInBurst();
        }
        server.note(BurstVerdict.reordering(requests));
    }
}
