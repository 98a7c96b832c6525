package dev.mcpconformance.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * What came of opening as a client of an older revision, on a connection that no rule judges.
 *
 * @param marked the same opening after a byte-order mark, if one went first
 */
public record OlderClient(Optional<Exchange> marked, Exchange plain) {
    public static final Revision OFFER = Revision.V2025_03_26;

    /** Both go out at once, so that one start serves two checks and a server that ignores the first costs no timeout. */
    static OlderClient visit(Connector connector, boolean stringIds, boolean withMark) {
        Connection connection = connector.open();
        IntFunction<Frame> opening = id ->
                Opening.plain(OFFER, stringIds ? Id.of("r" + id) : Id.of(id)).frame();
        Optional<Exchange> marked = withMark
                ? Optional.of(connection.send(
                        Frame.of("\uFEFF" + new String(opening.apply(1).bytes(), UTF_8))))
                : Optional.empty();
        OlderClient visit = new OlderClient(marked, connection.send(opening.apply(5)));
        connection.waitUntil(
                () -> visit.answered().isPresent() || connection.hasOrphanFor(visit.plain()), connector.openingWait());
        connection.waitUntil(() -> visit.answered().isPresent(), Limits.QUIET);
        connection.markBusy();
        connection.close();
        return visit;
    }

    public boolean readTheMark() {
        return marked.filter(OlderClient::wasRead).isPresent();
    }

    /** The first opening that the server read. */
    public Optional<Exchange> answered() {
        return Stream.concat(marked.stream(), Stream.of(plain))
                .filter(OlderClient::wasRead)
                .findFirst();
    }

    private static boolean wasRead(Exchange opening) {
        return opening.reply()
                .filter(reply -> !reply.isError()
                        || (reply.id().equals(opening.id()) && !reply.hasErrorCode(ErrorCode.PARSE_ERROR)))
                .isPresent();
    }
}
