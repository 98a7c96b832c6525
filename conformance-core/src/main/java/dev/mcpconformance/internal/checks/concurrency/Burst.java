package dev.mcpconformance.internal.checks.concurrency;

import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.client.Waits;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Requests in flight together, drawn from a pool of questions whose answers are known. */
public final class Burst {

    private static final int PILOT = 24;
    private static final Duration TIME_BUDGET = Duration.ofSeconds(3);
    private static final int BYTE_BUDGET = 1 << 20;
    private static final int CALLS_OF_A_SLOW_TOOL = 2;
    private static final int ASKINGS_FOR_A_LONG_LIST = 4;

    private final Probe server;
    private final Random random;
    private final List<Sample> pool;
    private final Map<Exchange, Question> sent = new LinkedHashMap<>();
    private final IdentityHashMap<Sample, Integer> uses = new IdentityHashMap<>();
    private final Deque<Sample> deck = new ArrayDeque<>();
    private Trait trait = Trait.IN_A_BURST;

    private Burst(Probe server, List<Sample> pool) {
        this.server = server;
        this.random = server.random();
        this.pool = pool;
    }

    public static Burst of(Probe server, List<Sample> samples) {
        if (server.survey().limits().maxInFlight() < 2) {
            throw Halt.notAllowed("--max-in-flight allows no two requests at once.");
        }
        List<Sample> pool =
                samples.stream().filter(sample -> sample.size() <= BYTE_BUDGET).toList();
        if (pool.isEmpty()) {
            throw Halt.blocked("The server answered no request that could be repeated.");
        }
        return new Burst(server, pool);
    }

    public static List<Sample> everything(Probe server) {
        return around(server, server.survey().tools().succeeded());
    }

    /** The same without waiting for a slow tool. */
    public static List<Sample> soFar(Probe server) {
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
        return succeeded.stream().anyMatch(sample -> sample.size() <= BYTE_BUDGET)
                ? succeeded
                : server.survey().tools().unknownToolCalls();
    }

    Burst advising(String advice) {
        trait = Trait.of(trait.what(), advice);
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
            send(shuffledIds(PILOT), input -> input.delivered(delivery));
            long took = sent.keySet().stream()
                    .mapToLong(request -> request.latency().toNanos())
                    .max()
                    .orElseThrow();
            count = isAllAnswered() ? Math.min(most, PILOT * TIME_BUDGET.toNanos() / Math.max(1, took)) : 0;
        }
        return count > PILOT ? send(shuffledIds((int) count), input -> input.delivered(delivery)) : this;
    }

    Burst send(List<Id> ids, UnaryOperator<Input> how) {
        int window = Math.min(ids.size(), server.survey().limits().maxInFlight());
        for (int from = 0; from < ids.size() && (from == 0 || isAllAnswered()); from += window) {
            server.await(launch(ids.subList(from, Math.min(ids.size(), from + window)).stream()
                    .map(this::request)
                    .map(how)
                    .toList()));
        }
        return this;
    }

    /** Sends other input between the requests, all in one write. */
    public Burst sendBetween(int count, IntFunction<Input> between) {
        server.await(launch(
                IntStream.range(0, Math.min(count, server.survey().limits().maxInFlight()))
                        .boxed()
                        .flatMap(index -> Stream.of(
                                between.apply(index), request(server.session().nextId())))
                        .toList()));
        return this;
    }

    /** Sends a slow request and then quick ones. Returns the slow one once the others are in, or seem to wait for it. */
    Exchange overtake(Input slowCall, int count) {
        Session session = server.session();
        Exchange slow = launch(List.of(slowCall.having(trait))).get(0);
        // The first is the plainest, which shows whether the call holds up the whole server.
        List<Id> ids = shuffledIds(Math.min(count, server.survey().limits().maxInFlight() - 1));
        List<Exchange> quick = launch(Stream.concat(
                        Stream.of(Input.of(server.survey().usual().question(), ids.get(0))
                                .having(trait)),
                        ids.stream().skip(1).map(this::request))
                .map(input -> input.delivered(Delivery.WRITE_EACH))
                .toList());
        session.waitUntil(() -> quick.stream().allMatch(session::isOver), Waits.SETTLING);
        return slow;
    }

    Burst awaitAll() {
        server.await(sent.keySet());
        return this;
    }

    private Input request(Id id) {
        return Input.of(draw().question(), id).having(trait);
    }

    /** Returns the requests among them. */
    private List<Exchange> launch(List<Input> inputs) {
        Map<Exchange, Input> launched = server.send(inputs);
        launched.keySet().removeIf(exchange -> exchange.kind() != Exchange.Kind.REQUEST);
        launched.forEach((request, input) -> sent.put(request, input.question().orElseThrow()));
        return List.copyOf(launched.keySet());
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
            Collections.shuffle(left, random);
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
                && !server.survey().tools().isRepeatedOnRequest(sample);
        if (holdsUpOthers) {
            return CALLS_OF_A_SLOW_TOOL;
        }
        return sample.isSmall() || sample.question().isToolCall() ? Integer.MAX_VALUE : ASKINGS_FOR_A_LONG_LIST;
    }

    private List<Id> shuffledIds(int count) {
        Session session = server.session();
        List<Id> ids = new ArrayList<>(IntStream.range(0, count)
                .mapToObj(index -> session.nextId(index % 2 == 1))
                .toList());
        Collections.shuffle(ids, random);
        return ids;
    }

    private boolean isAllAnswered() {
        return sent.keySet().stream().allMatch(Exchange::isAnswered);
    }

    /** The rules judge the ids. What is left is whether each id came with its own answer. */
    public void judge() {
        // While ids come back changed, a crossed answer is only a symptom.
        boolean idsHold = sent.keySet().stream()
                .allMatch(request -> request.reply()
                        .filter(reply -> !reply.id().equals(request.id()))
                        .isEmpty());
        CrossedReplies crossed = CrossedReplies.among(server, idsHold ? sent : Map.of());
        if (!crossed.isEmpty()) {
            sent.forEach((request, question) ->
                    server.expect(request, again -> crossed.judge(again, question, trait.advice())));
        }
        server.note(reordering());
    }

    /** Any order passes. This only says what was seen. */
    private String reordering() {
        List<Exchange> answered =
                sent.keySet().stream().filter(Exchange::isAnswered).toList();
        long latest = Long.MIN_VALUE;
        int overtook = 0;
        for (Exchange request : answered) {
            long arrival = request.reply().orElseThrow().frame().nanos();
            overtook += arrival < latest ? 1 : 0;
            latest = Math.max(latest, arrival);
        }
        return overtook == 0
                ? "All " + answered.size() + " replies came in order."
                : overtook + " of " + answered.size() + " replies overtook an earlier request.";
    }
}
