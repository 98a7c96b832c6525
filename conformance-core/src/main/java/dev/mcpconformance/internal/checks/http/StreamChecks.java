package dev.mcpconformance.internal.checks.http;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.PendingCall;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.client.Waits;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.survey.Route;
import dev.mcpconformance.internal.survey.ToolSurvey;
import dev.mcpconformance.internal.transport.http.Requests;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Connections break, and clients then open their streams again. Each check has a session of its own to break. */
public final class StreamChecks {
    /** The official clients give up after about this long. */
    private static final int BRIEF_WAITS_TO_REOPEN = 3;

    public static final List<Check> ALL = List.of(
            check("http.get-reopen", "The GET stream can be opened again once it has dropped")
                    .detail(
                            "A refusal is tried again for about three seconds, since a server may take a moment to notice.")
                    .verifies("http.get-stream-or-405")
                    .over(TransportKind.HTTP)
                    .in(Era.HANDSHAKE)
                    .run(StreamChecks::reopen),
            check("http.resume", "A call whose stream drops after an event id goes on, and its reply can be fetched")
                    .detail(
                            "A server need not resume streams, and may refuse the GET. It warns if it opens a stream that never has the reply.")
                    .verifies("http.disconnect-not-cancel")
                    .over(TransportKind.HTTP)
                    .in(Era.HANDSHAKE)
                    .steersCalls()
                    .run(StreamChecks::resume));

    /** A call that is still running when its stream has begun, and how long it may take. */
    private record Lasting(Input input, Duration patience, boolean asks) {}

    private StreamChecks() {}

    private static void reopen(Probe server) {
        if (server.session()
                .awaitGetStream(Waits.SETTLING)
                .filter(HttpExchange::isEventStream)
                .isEmpty()) {
            throw Halt.notApplicable("The server opened no GET stream.");
        }
        Probe client = server.anotherClient();
        Session session = client.session();
        HttpExchange first = session.awaitGetStream(server.waits().brief())
                .filter(HttpExchange::isEventStream)
                .orElseThrow(() -> Halt.notApplicable("The server opened no GET stream for a second client."));
        session.drop(first);
        Duration left = server.waits().brief().multipliedBy(BRIEF_WAITS_TO_REOPEN);
        for (Duration pause = Waits.MOMENT; ; pause = pause.multipliedBy(2)) {
            HttpExchange again = client.request(Input.http(Requests::listen));
            session.waitUntil(again::isDecided, server.waits().brief());
            if (again.isEventStream() || again.status() == 405) {
                return;
            }
            if (again.response()
                            .filter(head -> head.isRateLimit() || head.suggestsGateway() || head.endsSession())
                            .isPresent()
                    || again.status() == 0) {
                judgeOutage(server, again);
                return;
            }
            if (left.isNegative()) {
                server.report(HttpFaults.failure(
                                "The GET stream dropped, and for seconds after that a new GET of the session got status "
                                        + again.status()
                                        + ". The client is then told of nothing any more. Let a new stream take the place of the old one.",
                                again)
                        .asInferred());
                return;
            }
            session.idle(Durations.shorter(pause, left));
            left = left.minus(pause);
        }
    }

    private static void judgeOutage(Probe server, HttpExchange again) {
        if (again.response().filter(HttpResponse::endsSession).isPresent()) {
            server.report(HttpFaults.warning(
                            "The GET stream dropped, and the server ended the whole session. It is within its rights, but proxies drop idle streams, and the client then loses its state. Keep the session.",
                            again)
                    .asInferred());
        } else if (again.status() == 0) {
            server.report(HttpFaults.heldGet(again).asInferred());
        } else {
            throw Halt.notApplicable("A rate limit or a gateway turned the new GET away.");
        }
    }

    private static void resume(Probe server) {
        Lasting call = lastingCall(server)
                .orElseThrow(() ->
                        server.survey().tools().lacking("No call that may be repeated succeeded within two seconds."));

        Probe client = server.anotherClient();
        Session session = client.session();
        Duration patience = call.patience().plus(server.waits().brief());
        HttpExchange post = client.request(call.input()
                .answering(AnswerPolicy.of(AnswerPolicy.Choice.HOLD))
                .withHeaders(UnaryOperator.identity()));
        PendingCall pending = client.resume(post.asker().orElseThrow()).orElseThrow();
        session.waitUntil(
                () -> post.isDecided()
                        || (call.asks()
                                ? pending.isWaiting()
                                : post.lastEventId().isPresent()),
                patience);
        session.drop(post);
        pending.answer(call.input().answers());
        if (post.lastEventId().isEmpty()) {
            throw Halt.notApplicable("The call's response had no event id, so it cannot be resumed.");
        }
        if (!post.replies().isEmpty()) {
            throw Halt.notApplicable("No call ran on after an event id, so no stream could be dropped in mid-call.");
        }
        HttpExchange resumed = fetchTheRest(client, post, patience);
        if (resumed.replies().stream().anyMatch(Message::isSuccess)) {
            return;
        }
        if (!resumed.isEventStream()) {
            throw Halt.notApplicable("The server did not resume the stream, which it need not do.");
        }
        String outcome = resumed.replies().stream()
                .findFirst()
                .map(reply -> "it had " + ToolErrors.quote(reply))
                .orElse("the reply never came");
        Finding lost = Finding.warn(
                "The call's stream dropped after an event id, and was resumed with Last-Event-ID. The server opened a stream, and "
                        + outcome
                        + ". Let the call go on and replay its events, or refuse such a GET so that the client stops waiting.",
                Exhibits.of(post, resumed));
        if (client.ask(call.input().waiting(Input.Patience.TIMEOUT_THEN_CANCEL)).isSuccess()) {
            server.report((resumed.replies().isEmpty() ? lost.breaking() : lost).asInferred());
        }
    }

    /** A server may close each connection early, and leave the client to poll. */
    private static HttpExchange fetchTheRest(Probe client, HttpExchange post, Duration patience) {
        Session session = client.session();
        String eventId = post.lastEventId().orElseThrow();
        while (true) {
            String after = eventId;
            HttpExchange resumed = client.request(Input.http(requests -> requests.resume(after)));
            session.waitUntil(() -> resumed.isOver() || !resumed.replies().isEmpty(), patience);
            boolean mayComeYet = resumed.isOver()
                    && resumed.replies().isEmpty()
                    && (resumed.isEventStream() || resumed.status() == 409);
            if (!mayComeYet || session.since(post.asker().orElseThrow()).compareTo(patience) > 0) {
                return resumed;
            }
            eventId = resumed.lastEventId().orElse(after);
            session.idle(resumed.retry()
                    .or(post::retry)
                    .filter(retry -> retry.compareTo(client.waits().timeout()) < 0)
                    .orElse(Waits.SETTLING));
        }
    }

    /** The call that the user named as slow, or else one that waits for one answer, or else the slowest. */
    private static Optional<Lasting> lastingCall(Probe server) {
        ToolSurvey tools = server.survey().tools();
        return tools.named()
                .slow()
                .map(slow -> new Lasting(Input.of(slow), server.waits().timeout(), false))
                .or(() -> tools.interactive().stream()
                        .filter(call -> call.asks()
                                && call.succeeds()
                                && call.usual().requests().size() == 1)
                        .findFirst()
                        .map(call -> new Lasting(Input.of(call), server.waits().brief(), true)))
                .or(() -> slowestCall(server)
                        .map(sample -> new Lasting(Input.of(sample.question()), sample.patience(), false)));
    }

    static Optional<Sample> slowestCall(Probe server) {
        return server.survey().tools().explorer().served(Route.TOOL_RESULT.check()).stream()
                .filter(sample -> !sample.isLarge()
                        && sample.latency().compareTo(server.waits().brief().multipliedBy(2)) < 0)
                .max(Comparator.comparing(Sample::latency));
    }
}
