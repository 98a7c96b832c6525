package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Message;

/** How an exchange ended. */
public sealed interface Fate {
    /** The reply carried the request's id, or is too broken to tell. */
    record Answered(Message reply) implements Fate {}

    /** The reply that most likely answers the request carried another id. */
    record IdChanged(Message reply, IdChange change) implements Fate {}

    /** The reply came after the client had given up. */
    record Late(Message reply) implements Fate {}

    /** The reply came only once the client had closed the server's input. */
    record HeldBack(Message reply) implements Fate {}

    /**
     * The HTTP response ended without a reply.
     *
     * @param overtaken the server answered later requests
     */
    record Refused(HttpExchange http, boolean overtaken) implements Fate {}

    /** The server answered later requests, and never this one. */
    record Ignored() implements Fate {}

    /**
     * The server answered nothing from here on.
     *
     * @param atOnce it had answered nothing but the opening
     */
    record Hung(String stderr, boolean atOnce) implements Fate {}

    /**
     * The server ended while the request was open.
     *
     * @param atOnce it had answered nothing but the opening
     */
    record Died(Event.Ended ending, boolean atOnce) implements Fate {}

    /** No reply was due: it was no request, it was cancelled, it was a running subscription, or the client hung up first. */
    record NoneDue() implements Fate {}
}
