package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.probe.CodePath;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How the server reads its input. How it writes is for the framing rules. */
final class StdioChecks {
    static final String LARGE_REQUESTS = "large requests";

    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final String PADDING = "dev.mcpconformance/padding";

    static final List<Check> ALL = List.of(
            stdio("stdio.split-request", "A request that arrives in pieces is served")
                    .verifies("response.one-per-request")
                    .during(Visit.SECOND)
                    .run(
                            server -> deliver(
                                    server,
                                    server.request(usual(server), server.plainId()),
                                    Delivery.FRAGMENTS,
                                    "This request arrived in several writes. A read is not a message: collect bytes until the newline.")),
            stdio("stdio.split-character", "A character that is split between writes is read whole")
                    .verifies("id.echo")
                    .during(Visit.SECOND)
                    .run(server -> {
                        server.require("string ids");
                        deliver(
                                server,
                                server.request(usual(server), Id.of("split-é請😀")),
                                Delivery.FRAGMENTS,
                                "This request arrived in writes that ended inside characters. Collect bytes until the newline, and only then decode them.");
                    }),
            stdio("stdio.large-request", "A request of 32 KiB is served")
                    .verifies("response.one-per-request")
                    .run(server -> deliver(
                            server,
                            padded(server, Exchange.ORDINARY_SIZE - 1),
                            Delivery.ONE_WRITE,
                            "This request is 32 KiB long. Read lines of any length, not into a buffer of fixed size.")),
            stdio("stdio.huge-request", "A request of 1 MiB is served or refused")
                    .detail("A warning at most, even if the server exits.")
                    .verifies("response.one-per-request")
                    .at(Check.Stage.OVERSIZED)
                    .run(
                            server -> deliver(
                                    server,
                                    padded(server, 1 << 20),
                                    Delivery.ONE_WRITE,
                                    "This request is 1 MiB long, as one with a file or an image may be. Serve it, or refuse it with an error that has its id.")),
            stdio("stdio.exit-on-eof", "The server exits when its input ends")
                    .verifies("stdio.exit-on-eof")
                    .at(Check.Stage.CLOSING)
                    .during(Visit.SECOND)
                    .run(
                            server -> server.endInput()
                                    .ifPresent(
                                            waited -> server.warn(
                                                    "The server was still running " + Durations.format(waited)
                                                            + " after its input was closed, so each client that quits leaves an orphan. Exit at the end of input."))));

    private StdioChecks() {}

    private static Check.Builder stdio(String id, String title) {
        return check(id, title).over(TransportKind.STDIO);
    }

    private static Question usual(Probe server) {
        return server.survey().on(CodePath.RESULT).question();
    }

    static Frame padded(Probe server, int size) {
        Id id = server.plainId();
        int room = size
                - server.request(usual(server).withMeta(PADDING, TextNode.valueOf("")), id)
                        .size();
        return server.request(usual(server).withMeta(PADDING, TextNode.valueOf("x".repeat(room))), id);
    }

    static void deliver(Probe server, Frame frame, Delivery delivery, String advice) {
        String blame = delivery == Delivery.FRAGMENTS ? "split requests" : LARGE_REQUESTS;
        server.require(blame);
        Exchange request = server.send(List.of(frame), delivery).get(0);

        server.expect(
                request,
                sent -> judge(request, blame)
                        .map(finding -> request.fate() instanceof Fate.Late || HttpFaults.isExcused(request)
                                ? finding
                                : finding.withCause(outcome(request) + " " + advice)));
        // Over HTTP a fence has its own socket, so its reply does not show that this request was read.
        server.await(
                List.of(request),
                server.transport() == TransportKind.STDIO ? PATIENCE : PATIENCE.multipliedBy(5),
                blame);
    }

    private static Optional<Finding> judge(Exchange request, String blame) {
        Optional<Finding> unparsed = request.reply()
                .filter(reply -> reply.hasErrorCode(ErrorCode.PARSE_ERROR) && !request.isOdd())
                .map(reply -> Finding.fail("", Exhibits.of(request))
                        .breaking("message.base-protocol")
                        .telling(blame));
        // If the id is the likelier culprit, the story is that of the id checks.
        String lost = request.id() instanceof Id.Text ? Faults.idStory(request, "unanswered") : blame;
        return Faults.changedId(request)
                .or(() -> unparsed)
                .or(() -> Faults.silence(request)
                        .map(finding -> request.isAnswered() || HttpFaults.isExcused(request)
                                ? finding
                                : finding.telling(lost)));
    }

    private static String outcome(Exchange request) {
        if (request.fate() instanceof Fate.Died died) {
            return "The server " + died.ending().how() + ".";
        }
        return request.reply()
                .map(reply -> reply.isError()
                        ? "The server could not read a valid request."
                        : "The id came back as " + reply.id().describe() + ".")
                .orElse("No reply came.");
    }
}
