package dev.mcpconformance.internal.checks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Intent;

/** A valid request that is long, or comes in pieces. The server must read it whole. */
public final class LongRequest {
    private static final String PADDING = "dev.mcpconformance/padding";

    private LongRequest() {}

    /** The usual request, padded to so many bytes. */
    public static Input of(Probe server, int size) {
        return Input.of(server.survey().usual().question())
                .edited(request -> {
                    ObjectNode meta = request.withObject("/params/_meta").put(PADDING, "");
                    meta.put(PADDING, "x".repeat(size - Frame.of(request).size()));
                })
                .as(size > Exchange.ORDINARY_SIZE ? Intent.MAY_BE_REFUSED : Intent.VALID);
    }

    public static void deliver(Probe server, Input input, String what, String advice) {
        Trait trait = Trait.of(what, advice);
        server.expect(
                server.ask(input.having(input.delivery() == Delivery.FRAGMENTS ? trait : trait.ofLength())),
                request -> request.reply()
                        .filter(reply -> reply.hasErrorCode(ErrorCode.PARSE_ERROR) && !request.isOdd())
                        .map(reply -> Faults.failure("The server could not read " + what + ". " + advice, request)
                                .showing(
                                        Symptom.REQUEST_UNREAD, input.delivery().name())
                                .breaking("message.base-protocol")));
    }

    public static void deliverHuge(Probe server) {
        deliver(
                server,
                of(server, 1 << 20),
                "a request of 1 MiB",
                "One with a file or an image may be as long. Serve it, or refuse it with an error that has its id.");
    }
}
