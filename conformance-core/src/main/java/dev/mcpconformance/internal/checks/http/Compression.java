package dev.mcpconformance.internal.checks.http;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.AnswerPolicy;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.survey.ToolSurvey;
import dev.mcpconformance.internal.wire.Json;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Real clients send Accept-Encoding. Middleware that then compresses an event stream holds its events back until the stream ends. */
public final class Compression {
    /** Events that come this long before the reply show whether a stream is buffered. */
    private static final Duration TELLING = Duration.ofMillis(100);

    public static final Check CHECK = check("http.compression", "Compression does not hold the events of a stream back")
            .detail(
                    "Sends Accept-Encoding with a request whose stream has early events. If the response is compressed, the same request without that header is the control.")
            .see("basic/transports#sending-messages-to-the-server")
            .over(TransportKind.HTTP)
            .steersCalls()
            .run(Compression::run);

    private Compression() {}

    private static void run(Probe server) {
        boolean sawAStream = false;
        for (Input input : streams(server)) {
            HttpExchange offered =
                    start(server, input.withHeaders(headers -> headers.with("Accept-Encoding", "gzip, deflate")));
            boolean isCompressed = offered.header("Content-Encoding")
                    .filter(coding -> !coding.equalsIgnoreCase("identity"))
                    .isPresent();
            boolean mayBeHeld =
                    (offered.status() == 0 || (offered.isEventStream() && isCompressed)) && !isPrompt(server, offered);
            end(server, offered);
            if (offered.isEventStream() && !mayBeHeld) {
                return;
            }
            if (mayBeHeld) {
                HttpExchange plain = start(server, input.withHeaders(UnaryOperator.identity()));
                boolean isHeld = plain.isEventStream() && isPrompt(server, plain);
                end(server, plain);
                if (isHeld) {
                    server.report(Finding.warn(
                                    "With Accept-Encoding, which real clients send, the events of this stream did not come until its end. Without it they come at once. Progress is then late, and a call that asks its user hangs. Do not compress text/event-stream, or flush after each event.",
                                    Exhibits.of(offered))
                            .asInferred());
                    return;
                }
                sawAStream |= offered.isEventStream();
            }
        }
        throw Halt.notApplicable(
                sawAStream
                        ? "The server compresses its streams, and none had events early enough to show whether they are held back."
                        : "The server answered no request that the kit tried with an event stream.");
    }

    /** The cheapest comes first, since one stream that is not compressed settles it. */
    private static List<Input> streams(Probe server) {
        ToolSurvey tools = server.survey().tools();
        boolean isStateless = server.survey().revision().era() == Era.STATELESS;
        Question listen =
                Question.of("subscriptions/listen", Json.object("{\"notifications\":{\"toolsListChanged\":true}}"));
        return Stream.of(
                        tools.succeeded().stream()
                                .filter(Sample::isCheap)
                                .limit(1)
                                .map(sample -> Input.of(sample.question())),
                        tools.interactive().stream()
                                .filter(call -> call.asks() && !isStateless)
                                .limit(1)
                                .map(call -> Input.of(call).answering(AnswerPolicy.of(AnswerPolicy.Choice.HOLD))),
                        Stream.of(Input.of(listen)).filter(any -> isStateless),
                        StreamChecks.slowestCall(server)
                                .filter(Sample::isSlow)
                                .map(sample -> Input.of(sample.question()))
                                .stream())
                .flatMap(some -> some)
                .toList();
    }

    private static HttpExchange start(Probe server, Input input) {
        HttpExchange http = server.request(input);
        server.session()
                .waitUntil(
                        () -> http.firstEvent().isPresent() || http.isOver(),
                        server.waits().brief().multipliedBy(2));
        return http;
    }

    /** Whether its first event came well before its end. */
    private static boolean isPrompt(Probe server, HttpExchange http) {
        return http.firstEvent().isPresent()
                && !server.session()
                        .waitUntil(() -> http.isOver() || !http.replies().isEmpty(), TELLING);
    }

    /** A call is answered or cancelled, so that it does not outlive the check. */
    private static void end(Probe server, HttpExchange http) {
        Session session = server.session();
        Exchange request = http.asker().orElseThrow();
        server.resume(request).ifPresent(call -> call.answer(AnswerPolicy.DECLINING));
        boolean canEnd = http.firstEvent().isPresent() && !request.isListen();
        if (!session.waitUntil(http::isDecided, canEnd ? server.waits().brief().multipliedBy(2) : Duration.ZERO)) {
            server.send(List.of(session.cancellationOf(request)));
            session.drop(http);
        }
    }
}
