package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.spec.TransportKind.HTTP;
import static dev.mcpconformance.internal.spec.TransportKind.SSE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.HttpProbe;
import dev.mcpconformance.internal.probe.Peer;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Whose reply is it? Over HTTP a server or its proxy has several clients, and each must get only its own. */
final class ClientChecks {
    private static final int CLIENTS = 3;
    private static final int ROUNDS = 16;
    private static final int SLOW_ROUNDS = 2;
    private static final Duration HEAD_START = Duration.ofMillis(25);
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final String KEY_BY_CLIENT =
            "Ids are unique only within one client. Give each session its own transport, and in a proxy key requests by client and id.";

    /** Comes before the checks of ids, which would each see a symptom of it. */
    static final Check CACHE = whose(
                    "concurrency.cached-reply", "A request that is repeated with another id gets a reply with that id")
            .over(HTTP, SSE)
            .run(ClientChecks::cached);

    static final List<Check> ALL = List.of(
            whose("concurrency.clients", "Clients that use the same ids at once each get their own answers")
                    .over(HTTP, SSE)
                    .run(ClientChecks::sameIds),
            check("concurrency.stale-reply", "After a client drops in mid-call, the next one gets none of its replies")
                    .verifies("response.one-per-request")
                    .over(HTTP, SSE)
                    .run(ClientChecks::stale),
            check("concurrency.duplicate-id", "Two POSTs of one session with the same id are kept apart, or refused")
                    .detail(
                            "No correct client sends this, so it warns at most. claude.ai is reported to use the id 1 for every call.")
                    .see("basic/index#requests")
                    .over(HTTP)
                    .in(Era.HANDSHAKE)
                    .at(Check.Stage.DEMANDING)
                    .run(ClientChecks::duplicateId));

    private ClientChecks() {}

    private static Check.Builder whose(String id, String title) {
        return check(id, title).verifies("id.echo", "response.one-per-request");
    }

    /** Questions that can be told apart by their answers, tool calls that succeed first. */
    private static List<Sample> cheapQuestions(Probe server) {
        Set<JsonNode> answers = new HashSet<>();
        List<Sample> cheap = Burst.soFar(server).stream()
                .filter(sample ->
                        sample.isCheap() && server.isSafe(sample.question().method()) && answers.add(sample.answer()))
                .sorted(Comparator.comparing(
                        sample -> !(sample.isSuccess() && sample.question().isToolCall())))
                .toList();
        if (cheap.size() < 2) {
            throw Halt.notApplicable("The server answered no two requests that could be repeated and told apart.");
        }
        return cheap;
    }

    private static Optional<Sample> slowCall(Probe server) {
        return server.survey().tools().succeeded().stream()
                .filter(sample -> sample.isSlow()
                        && !sample.isLarge()
                        && server.isSafe(sample.question().method()))
                .min(Comparator.comparing(Sample::latency));
    }

    private static void requireRoom(Probe server, int requests) {
        if (server.limits().maxInFlight() < requests) {
            throw Halt.notAllowed("--max-in-flight allows no " + requests + " requests at once.");
        }
    }

    private static void cached(Probe server) {
        Set<String> methods = new HashSet<>();
        List<Question> questions = cheapQuestions(server).stream()
                .map(Sample::question)
                .filter(question -> methods.add(question.method()))
                .limit(5)
                .toList();
        List<Exchange> first = questions.stream().map(server::ask).toList();
        for (int at = 0; at < questions.size(); at++) {
            Exchange again = server.ask(questions.get(at));
            Id id = replyId(again);
            // A constant id comes back for every question, and a cached one only for its own.
            if (id.isValid()
                    && !id.equals(again.id())
                    && id.equals(replyId(first.get(at)))
                    && first.size() > 1
                    && first.stream()
                                    .filter(earlier -> replyId(earlier).equals(id))
                                    .count()
                            == 1) {
                server.report(Finding.fail(
                                "The same request, sent again with another id, got an earlier reply with its old id: something caches whole replies. Cache only the result, and put each request's own id around it.",
                                Exhibits.of(first.get(at), again))
                        .telling("id")
                        .breaking("id.echo"));
                return;
            }
        }
    }

    private static Id replyId(Exchange request) {
        return request.reply().orElseThrow().id();
    }

    private static void sameIds(Probe server) {
        requireRoom(server, 2);
        List<Sample> cheap = cheapQuestions(server);
        Optional<Sample> slow = slowCall(server);
        List<Peer> clients = new ArrayList<>();
        try {
            while (clients.size() < Math.min(CLIENTS, server.limits().maxInFlight())) {
                clients.add(server.anotherClient());
            }
            Crowd crowd = new Crowd(clients);
            for (int round = 0; round < ROUNDS; round++) {
                for (int client = 0; client < clients.size(); client++) {
                    boolean goesFirst = client == round && round < SLOW_ROUNDS && slow.isPresent();
                    Exchange request = crowd.send(
                            client, (goesFirst ? slow.get() : cheap.get((round + client) % cheap.size())).question());
                    // In the last round each waits for the one before, in case answers are stored by id.
                    if (goesFirst || round == ROUNDS - 1) {
                        clients.get(client).awaitBriefly(List.of(request), goesFirst ? HEAD_START : PATIENCE);
                    }
                }
                boolean full = (round + 2L) * clients.size() > server.limits().maxInFlight();
                if ((full || round == ROUNDS - 2)
                        && !crowd.awaitBriefly(
                                PATIENCE.plus(slow.map(Sample::patience).orElse(Duration.ZERO)))) {
                    break;
                }
            }
            judge(server, crowd);
        } finally {
            clients.forEach(Peer::close);
        }
    }

    private static void judge(Probe server, Crowd crowd) {
        Optional<Finding> crossed = crossed(server, crowd.questions());
        if (crossed.isEmpty() && !crowd.awaitBriefly(Duration.ZERO)) {
            crowd.await(server.limits().timeout());
            crossed = crossed(server, crowd.questions());
        }
        crossed.ifPresent(finding -> server.report(finding.withCause(
                "Several clients used this id at once, and this one got the answer to another client's request. "
                        + KEY_BY_CLIENT)));
        crowd.questions().keySet().forEach(server::claim);
        crowd.leave();
        for (Exchange request : crowd.questions().keySet()) {
            if (crossed.isEmpty()) {
                Faults.silence(request)
                        .map(finding -> request.isAnswered() || HttpFaults.isExcused(request)
                                ? finding
                                : finding.withCause("Several clients used this id at once, and this one got no reply. "
                                                + KEY_BY_CLIENT)
                                        .telling(Faults.LOST_IN_COMPANY))
                        .ifPresent(server::report);
            }
        }
    }

    private static Optional<Finding> crossed(Probe server, Map<Exchange, Question> questions) {
        return new Crossings(server, Burst.everything(server)).find(questions, "");
    }

    private static void stale(Probe server) {
        requireRoom(server, 2);
        List<Sample> cheap = cheapQuestions(server);
        Question quick = cheap.get(1).question();
        Optional<Question> slow =
                server.survey().tools().namedSlow().or(() -> slowCall(server).map(Sample::question));
        Question abandoned = slow.orElse(cheap.get(0).question());
        try (Peer leaver = server.anotherClient()) {
            leaver.await(
                    List.of(leaver.send(quick, leaver.plainId())),
                    server.limits().timeout());
            // The next client uses one of these ids again, and never the other.
            Id shared = leaver.plainId();
            List<Exchange> dropped = List.of(
                    leaver.send(abandoned, shared instanceof Id.Text ? Id.of("dropped") : Id.of(77_001)),
                    leaver.send(abandoned, shared));
            leaver.awaitBriefly(dropped, slow.isPresent() ? HEAD_START : Duration.ZERO);
            leaver.drop();
            leftovers(server, dropped, abandoned, quick)
                    .ifPresent(evidence -> server.report(Finding.fail(
                                    "A client dropped its connection in mid-call, and its reply went to the client that connected next. Discard what cannot be delivered, or keep it for the same session only.",
                                    evidence)
                            .telling("id")));
        }
    }

    /** Connects the next client, and returns the evidence if it gets a reply to one of the dropped calls. */
    private static Optional<List<Evidence>> leftovers(
            Probe server, List<Exchange> dropped, Question abandoned, Question quick) {
        Map<Id, Exchange> foreign = new HashMap<>();
        dropped.forEach(call -> foreign.put(call.id(), call));
        Map<Exchange, Frame> stale = new LinkedHashMap<>();
        try (Peer next = server.anotherClient(frame -> frame.messages().stream()
                .filter(message -> message.isReply() && foreign.containsKey(message.id()))
                .forEach(reply -> stale.putIfAbsent(foreign.get(reply.id()), frame)))) {
            // Once this is answered, the calls that were dropped have had the time to end.
            next.await(
                    List.of(next.send(abandoned, next.plainId())),
                    server.limits().deadline());
            Id shared = dropped.get(1).id();
            Map<Exchange, Question> reused = new HashMap<>();
            if (stale.isEmpty()) {
                foreign.remove(shared);
                reused.put(next.send(quick, shared), quick);
                next.await(List.copyOf(reused.keySet()), server.limits().timeout());
            }
            next.close();
            return stale.entrySet().stream()
                    .findFirst()
                    .map(first -> Exhibits.join(
                            List.of(Evidence.of("dropped", first.getKey().sent().excerpt())),
                            Exhibits.carried(first.getValue())))
                    .or(() -> crossed(server, reused).map(Finding::evidence));
        }
    }

    private static void duplicateId(Probe server) {
        requireRoom(server, 2);
        List<Sample> cheap = cheapQuestions(server);
        Sample slowest = slowCall(server).orElse(cheap.get(0));
        Question slow = server.survey().tools().namedSlow().orElse(slowest.question());
        try (Peer client = server.anotherClient()) {
            HttpProbe http = client.http();
            // A request that is answered shows that the handshake is out of the way.
            client.await(
                    List.of(client.send(cheap.get(1).question(), client.plainId())),
                    server.limits().timeout());
            Id id = client.plainId();
            Function<Question, HttpExchange> post = question -> http.send(
                    http.requests().post(Frame.of(client.session().request(question, id))), UnaryOperator.identity());
            HttpExchange first = post.apply(slow);
            http.waitUntil(
                    () -> first.status() != 0, slow.equals(cheap.get(0).question()) ? Duration.ZERO : HEAD_START);
            HttpExchange second = post.apply(cheap.get(1).question());
            BooleanSupplier settled = () -> Stream.of(first, second)
                    .allMatch(each -> each.isOver() || !each.replies().isEmpty());
            http.waitUntil(settled, slowest.patience());
            if (!settled.getAsBoolean()) {
                // A server that is only slow has answered both soon after it answers the same again.
                client.await(
                        List.of(client.send(slow, client.plainId())),
                        server.limits().deadline());
                http.waitUntil(settled, PATIENCE);
            }
            boolean swapped = second.replies().stream()
                    .anyMatch(reply -> reply.isSuccess()
                            && reply.answer().equals(slowest.answer())
                            && !reply.answer().equals(cheap.get(1).answer()));
            if (swapped || isLost(first) || isLost(second)) {
                server.warn(
                        "Of two overlapping requests with one id, "
                                + (swapped ? "one got the other's answer" : "one got no reply")
                                + ". claude.ai sends such requests: answer each on its own POST, or refuse the second.",
                        first,
                        second);
            }
        }
    }

    /** Neither answered, nor refused with a status, nor closed for the client to resume. */
    private static boolean isLost(HttpExchange post) {
        return post.replies().isEmpty() && post.status() < 400 && !(post.isOver() && post.isResumable());
    }
}
