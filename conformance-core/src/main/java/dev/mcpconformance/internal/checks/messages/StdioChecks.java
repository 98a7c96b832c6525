package dev.mcpconformance.internal.checks.messages;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.LongRequest;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Id;
import java.util.List;

/** How the server reads its input. How it writes is for the framing rules. */
public final class StdioChecks {
    public static final List<Check> ALL = List.of(
            stdio("stdio.split-request", "A request that arrives in pieces is served")
                    .verifies("response.one-per-request")
                    .run(server -> LongRequest.deliver(
                            server,
                            Input.of(server.survey().usual().question()).delivered(Delivery.FRAGMENTS),
                            "a request that arrived in several writes",
                            "A read is not a message: collect bytes until the newline.")),
            stdio("stdio.split-character", "A character that is split between writes is read whole")
                    .verifies("id.echo")
                    .run(server -> LongRequest.deliver(
                            server,
                            Input.of(server.survey().usual().question(), Id.of("split-é請😀"))
                                    .delivered(Delivery.FRAGMENTS),
                            "a request that arrived in writes that ended inside characters",
                            "Collect bytes until the newline, and only then decode them.")),
            stdio("stdio.large-request", "A request of 32 KiB is served")
                    .verifies("response.one-per-request")
                    .run(server -> LongRequest.deliver(
                            server,
                            LongRequest.of(server, Exchange.ORDINARY_SIZE - 1),
                            "a request of 32 KiB",
                            "Read lines of any length, not into a buffer of fixed size.")),
            stdio("stdio.huge-request", "A request of 1 MiB is served or refused")
                    .detail("A warning at most, even if the server exits.")
                    .verifies("response.one-per-request")
                    .needs(Need.ODD_INPUT)
                    .run(LongRequest::deliverHuge),
            stdio("stdio.exit-on-eof", "The server exits when its input ends")
                    .verifies("stdio.exit-on-eof")
                    .needs(Need.IDLE_SERVER)
                    .run(server -> {
                        Session session = server.session();
                        session.settle();
                        if (!session.endInput(() -> false, server.waits().exit())) {
                            server.report(
                                    Faults.warning(
                                            "The server was still running "
                                                    + Durations.format(
                                                            server.waits().exit())
                                                    + " after its input was closed, so each client that quits leaves an orphan. Exit at the end of input."));
                        }
                    }));

    private StdioChecks() {}

    private static Check.Builder stdio(String id, String title) {
        return check(id, title).over(TransportKind.STDIO);
    }
}
