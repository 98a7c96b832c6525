package dev.mcpconformance.internal.checks.concurrency;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.ids.IdChecks;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.survey.ToolSurvey;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Many requests in flight. Each id must come back once, with its own answer, in any order. */
public final class ConcurrencyChecks {
    static final String NO_SLOW_TOOL = "No slow tool is known. Name a read-only one with --slow-tool NAME=JSON.";

    private static final int HUNDREDS = 200;

    /** More than a queue of 256 holds. Over HTTP no more than a few dozen requests are open at once anyway. */
    private static final int LARGEST_WRITE = 300;

    private static final int TWINS = 12;
    private static final int QUICK_ONES = 12;
    private static final int LONG_REPLIES = 24;
    private static final int LONG_ID = 12_000;
    private static final Duration NOTICEABLE = Duration.ofMillis(20);

    public static final List<Check> ALL = List.of(
            burst("concurrency.one-write", "Hundreds of requests in one write each get their own answer")
                    .reportsRaces()
                    .run(server -> Burst.of(server, Burst.soFar(server))
                            .sendUpTo(
                                    server.survey().transport() == TransportKind.STDIO ? LARGEST_WRITE : HUNDREDS,
                                    Delivery.ONE_WRITE)
                            .judge()),
            burst("concurrency.many-writes", "Hundreds of requests in many writes each get their own answer")
                    .over(TransportKind.STDIO)
                    .reportsRaces()
                    .run(server -> Burst.of(server, Burst.everything(server))
                            .sendUpTo(HUNDREDS, Delivery.WRITE_EACH)
                            .judge()),
            burst("concurrency.tool-calls", "Hundreds of tool calls at once each get their own answer")
                    .detail("Tool calls often run on other threads, and race to write their replies.")
                    .reportsRaces()
                    .run(server -> {
                        server.survey().require("tools");
                        Burst.of(server, Burst.toolCalls(server))
                                .sendUpTo(HUNDREDS, Delivery.ONE_WRITE)
                                .judge();
                    }),
            burst("concurrency.twin-ids", "The ids 1 and \"1\" in flight together are two requests")
                    .run(ConcurrencyChecks::twins),
            burst("concurrency.slow-then-quick", "Quick requests that overtake a slow call keep their ids")
                    .detail("Uses the --slow-tool, or else the slowest tool that is safe to call.")
                    .run(ConcurrencyChecks::slowThenQuick),
            burst("concurrency.slow-reader", "Long replies stay whole when the client reads slowly")
                    .detail(
                            "Long ids make the replies long. The kit stops reading for a moment, so that the server's writes block.")
                    .run(server -> {
                        Burst burst = Burst.of(server, Burst.everything(server));
                        String tail = IdChecks.counting(LONG_ID);

                        burst.send(
                                        IntStream.range(0, LONG_REPLIES)
                                                .mapToObj(n -> Id.of("long" + n + tail))
                                                .toList(),
                                        Input::whileNotReading)
                                .judge();
                    }));

    private ConcurrencyChecks() {}

    private static Check.Builder burst(String id, String title) {
        return check(id, title).verifies("response.one-per-request", "id.echo");
    }

    private static void twins(Probe server) {
        List<Sample> tools = server.survey().tools().succeeded();
        Burst burst = Burst.of(server, tools.size() > 1 ? tools : Burst.everything(server));
        List<Id> ids = IntStream.range(0, TWINS)
                .map(n -> n == 0 ? 1 : 510 + 10 * n)
                .mapToObj(n -> n % 20 == 0
                        ? List.of(Id.of(Integer.toString(n)), Id.of(n))
                        : List.of(Id.of(n), Id.of(Integer.toString(n))))
                .filter(pair -> pair.stream().noneMatch(server.session()::hasUsed))
                .flatMap(List::stream)
                .toList();
        burst.advising(
                        "Ids that differ only in type were in flight together. Do not key a table of requests by the id's text.")
                .send(ids, UnaryOperator.identity())
                .judge();
    }

    private static void slowThenQuick(Probe server) {
        server.survey().require("tools");
        ToolSurvey tools = server.survey().tools();
        Burst burst = Burst.of(
                server,
                Burst.everything(server).stream().filter(Sample::isCheap).toList());
        Optional<Question> named = tools.named().slow();
        Optional<Sample> slowest = tools.succeeded().stream()
                .filter(sample -> !sample.isLarge() && sample.latency().compareTo(NOTICEABLE) > 0)
                .max(Comparator.comparing(Sample::latency));
        if (named.isPresent()) {
            Session session = server.session();
            Exchange slow = burst.overtake(Input.of(named.get()), QUICK_ONES);
            awaitSlow(server, session, slow);
            if (slow.isAnswered() && !slow.isSuccess()) {
                tools.named().reportUnsuccessful(slow);
            }
        } else if (slowest.isPresent()
                && (slowest.get().isSlow() || tools.outlasting().isEmpty())) {
            burst.overtake(Input.of(slowest.get().question()), QUICK_ONES);
        } else {
            Question outlasting = tools.outlasting().orElseThrow(() -> tools.lacking(NO_SLOW_TOOL));
            Exchange slow = burst.overtake(Input.of(outlasting).waiting(Input.Patience.BRIEF_THEN_CANCEL), QUICK_ONES);
            if (!slow.isAnswered()) {
                server.send(List.of(server.session().cancellationOf(slow)));
            }
        }
        burst.awaitAll().judge();
    }

    /** Only the call that the user named as slow may be silent for longer than the timeout. */
    static void awaitSlow(Probe server, Session session, Exchange call) {
        if (server.survey().tools().named().slow().isPresent()) {
            session.waitUntil(
                    () -> call.isAnswered() || call.isCutOff(), server.waits().deadline());
        }
        server.await(List.of(call));
    }
}
