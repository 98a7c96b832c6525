package dev.mcpconformance.internal.checks.concurrency;

import static dev.mcpconformance.internal.checks.Check.check;
import static dev.mcpconformance.internal.spec.TransportKind.HTTP;
import static dev.mcpconformance.internal.spec.TransportKind.SSE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.client.Waits;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Whose reply is it? Over HTTP a server or its proxy has several clients, and each must get only its own. */
public final class MultiClientChecks {
    private static final int CLIENTS = 3;
    private static final int ROUNDS = 16;
    private static final int MOST_SLOW_CALLS = 4;

    private static final String KEY_BY_CLIENT =
            "Ids are unique only within one client. Give each session its own transport, and in a proxy key requests by client and id.";

    private static final Trait SHARED_ID = Trait.of("a request whose id several clients used at once", KEY_BY_CLIENT);

    /** Comes before the checks of ids, which would each see a symptom of it. */
    public static final Check CACHE = whose(
                    "concurrency.cached-reply", "A request that is repeated with another id gets a reply with that id")
            .over(HTTP, SSE)
            .run(MultiClientChecks::cached);

    public static final List<Check> ALL = List.of(
            whose("concurrency.clients", "Clients that use the same ids at once each get their own answers")
                    .over(HTTP, SSE)
                    .run(MultiClientChecks::sameIds),
            check("concurrency.stale-reply", "After a client drops in mid-call, the next one gets none of its replies")
                    .verifies("response.one-per-request")
                    .over(HTTP, SSE)
                    .run(MultiClientChecks::stale),
            check("concurrency.duplicate-id", "Two POSTs of one session with the same id are kept apart, or refused")
                    .detail(
                            "No correct client sends this, so it warns at most. claude.ai is reported to use the id 1 for every call.")
                    .see("basic/index#requests")
                    .over(HTTP)
                    .in(Era.HANDSHAKE)
                    .needs(Need.ODD_INPUT)
                    .run(MultiClientChecks::duplicateId));

    private MultiClientChecks() {}

    private static Check.Builder whose(String id, String title) {
        return check(id, title).verifies("id.echo", "response.one-per-request");
    }

    /** Questions that can be told apart by their answers, tool calls that succeed first. */
    private static List<Sample> cheapQuestions(Probe server) {
        Set<JsonNode> answers = new HashSet<>();
        List<Sample> cheap = Burst.soFar(server).stream()
                .filter(sample -> sample.isCheap() && answers.add(sample.answer()))
                .sorted(Comparator.comparing(
                        sample -> !(sample.isSuccess() && sample.question().isToolCall())))
                .toList();
        if (cheap.size() < 2) {
            throw Halt.notApplicable("The server answered no two requests that could be repeated and told apart.");
        }
        return cheap;
    }

    private static Optional<Sample> slowCall(Probe server) {
        return slowCalls(server).stream().findFirst();
    }

    /** The quickest of the slow calls, and others that take under a second. On a busy machine, one may have been slow by chance. */
    private static List<Sample> slowCalls(Probe server) {
        Set<String> tools = new HashSet<>();
        return server.survey().tools().succeeded().stream()
                .filter(sample -> sample.isSlow() && !sample.isLarge())
                .sorted(Comparator.comparing(Sample::latency))
                .filter(sample -> (tools.isEmpty()
                                || sample.latency().compareTo(server.waits().brief()) < 0)
                        && tools.add(sample.question().name()))
                .limit(MOST_SLOW_CALLS)
                .toList();
    }

    private static void requireRoom(Probe server, int requests) {
        if (server.survey().limits().maxInFlight() < requests) {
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
                        .showing(Symptom.ID_ALTERED)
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
        List<Sample> slow = slowCalls(server);
        List<Probe> clients = Stream.generate(server::anotherClient)
                .limit(Math.min(CLIENTS, server.survey().limits().maxInFlight()))
                .toList();
        // Each client draws its ids in step with the others, so that they are the same.
        Map<Probe, List<Exchange>> sent = new LinkedHashMap<>();
        Map<Exchange, Question> questions = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (int at = 0; at < clients.size(); at++) {
                Probe client = clients.get(at);
                boolean goesFirst = at == 0 && round < 2 * slow.size();
                Question question =
                        (goesFirst ? slow.get(round / 2) : cheap.get((round + at) % cheap.size())).question();
                Exchange request = send(client, Input.of(question).having(SHARED_ID));
                sent.computeIfAbsent(client, first -> new ArrayList<>()).add(request);
                questions.put(request, question);
                // In the last round each waits for the one before, in case answers are stored by id.
                if (goesFirst || round == ROUNDS - 1) {
                    client.session()
                            .waitUntil(
                                    request::isAnswered,
                                    goesFirst ? Waits.MOMENT : server.waits().brief());
                }
            }
            if ((round + 2L) * clients.size() > server.survey().limits().maxInFlight() || round >= ROUNDS - 2) {
                sent.forEach(Probe::await);
                if (!questions.keySet().stream().allMatch(Exchange::isAnswered)) {
                    break;
                }
            }
        }
        crossed(server, questions)
                .ifPresent(finding -> server.report(finding.withCause(
                        "Several clients used this id at once, and this one got the answer to another client's request. "
                                + KEY_BY_CLIENT)));
    }

    private static Exchange send(Probe client, Input input) {
        return client.send(List.of(input)).keySet().iterator().next();
    }

    private static Optional<Finding> crossed(Probe server, Map<Exchange, Question> questions) {
        CrossedReplies crossed = CrossedReplies.among(server, questions);
        return questions.entrySet().stream()
                .flatMap(asked -> crossed.judge(asked.getKey(), asked.getValue(), "").stream())
                .findFirst();
    }

    private static void stale(Probe server) {
        requireRoom(server, 2);
        List<Sample> cheap = cheapQuestions(server);
        Question quick = cheap.get(1).question();
        Optional<Question> slow =
                server.survey().tools().named().slow().or(() -> slowCall(server).map(Sample::question));
        Question abandoned = slow.orElse(cheap.get(0).question());
        Probe leaver = server.anotherClient();
        leaver.await(List.of(send(leaver, Input.of(quick))));
        // The next client uses one of these ids again, and never the other.
        Id shared = leaver.session().nextId();
        List<Exchange> dropped = List.of(
                send(leaver, Input.of(abandoned, shared instanceof Id.Text ? Id.of("dropped") : Id.of(77_001))),
                send(leaver, Input.of(abandoned, shared)));
        leaver.session()
                .waitUntil(
                        () -> dropped.stream().allMatch(Exchange::isAnswered),
                        slow.isPresent() ? Waits.MOMENT : Duration.ZERO);
        leaver.session().drop();
        leftovers(server, dropped, abandoned, quick)
                .ifPresent(evidence -> server.report(Finding.fail(
                                "A client dropped its connection in mid-call, and its reply went to the client that connected next. Discard what cannot be delivered, or keep it for the same session only.",
                                evidence)
                        .showing(Symptom.STRAY_REPLY)));
    }

    /** Connects the next client, and returns the evidence if it gets a reply to one of the dropped calls. */
    private static Optional<List<Evidence>> leftovers(
            Probe server, List<Exchange> dropped, Question abandoned, Question quick) {
        Probe next = server.anotherClient();
        Session session = next.session();
        session.reserve(dropped.stream().map(Exchange::id));
        Predicate<Frame> isStale = frame -> frame.messages().stream()
                .anyMatch(message -> message.isReply()
                        && dropped.stream().anyMatch(call -> call.id().equals(message.id())));
        List<Frame> stale = session.overhear(isStale);
        session.firstFrames().stream().filter(isStale).forEach(stale::add);
        // Once this is answered, the calls that were dropped have had the time to end.
        awaitSlow(next, abandoned);
        if (!stale.isEmpty()) {
            return Optional.of(Exhibits.join(
                    List.of(Evidence.of("dropped", dropped.get(0).sent().excerpt())
                            .showing(dropped.get(0).sent())),
                    Exhibits.carried(stale.get(0))));
        }
        Exchange reused = send(next, Input.of(quick, dropped.get(1).id()));
        next.await(List.of(reused));
        return crossed(server, Map.of(reused, quick)).map(Finding::evidence);
    }

    private static void awaitSlow(Probe client, Question slow) {
        ConcurrencyChecks.awaitSlow(client, client.session(), send(client, Input.of(slow)));
    }

    private static void duplicateId(Probe server) {
        requireRoom(server, 2);
        List<Sample> cheap = cheapQuestions(server);
        List<Sample> slow = slowCalls(server);
        Optional<Question> named = server.survey().tools().named().slow();
        (slow.isEmpty() ? cheap.subList(0, 1) : slow)
                .stream()
                        .limit(named.isPresent() ? 1 : MOST_SLOW_CALLS)
                        .flatMap(call -> overlap(server, named.orElse(call.question()), call, cheap).stream())
                        .findFirst()
                        .ifPresent(server::report);
    }

    private static Optional<Finding> overlap(Probe server, Question slow, Sample slowest, List<Sample> cheap) {
        Probe client = server.anotherClient();
        Session session = client.session();
        // A request that is answered shows that the handshake is out of the way.
        client.ask(cheap.get(1).question());
        Id id = session.nextId();
        Function<Question, HttpExchange> post = question -> client.request(Input.of(question, id)
                .withHeaders(UnaryOperator.identity())
                .invalid("two overlapping requests with one id"));
        HttpExchange first = post.apply(slow);
        session.waitUntil(
                () -> first.status() != 0, slow.equals(cheap.get(0).question()) ? Duration.ZERO : Waits.MOMENT);
        HttpExchange second = post.apply(cheap.get(1).question());
        BooleanSupplier settled = () -> first.isDecided() && second.isDecided();
        if (!session.waitUntil(settled, slowest.patience())) {
            // A server that is only slow has answered both soon after it answers the same again.
            awaitSlow(client, slow);
            session.waitUntil(settled, server.waits().brief());
        }
        boolean swapped = second.replies().stream()
                .anyMatch(reply -> reply.isSuccess()
                        && reply.answer().equals(slowest.answer())
                        && !reply.answer().equals(cheap.get(1).answer()));
        if (swapped || isLost(first) || isLost(second)) {
            return Optional.of(Finding.warn(
                    "Of two overlapping requests with one id, "
                            + (swapped ? "one got the other's answer" : "one got no reply")
                            + ". claude.ai sends such requests: answer each on its own POST, or refuse the second.",
                    Exhibits.of(first, second)));
        }
        return Optional.empty();
    }

    /** Neither answered, nor refused with a status, nor closed for the client to resume. */
    private static boolean isLost(HttpExchange post) {
        return post.replies().isEmpty() && post.status() < 400 && !(post.isOver() && post.isResumable());
    }
}
