package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.wire.Message;

/**
 * A reply whose id matches no open request.
 *
 * @param sentBefore how many things the client had sent when it arrived
 */
record Orphan(Message reply, long sentBefore, Likeness likeness) {
    Orphan(Message reply, long sentBefore) {
        this(reply, sentBefore, new Likeness(reply.id()));
    }

    boolean follows(Exchange exchange) {
        return exchange.number() < sentBefore && exchange.wasSentBefore(reply);
    }
}
