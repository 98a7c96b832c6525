package dev.mcpconformance.internal.ledger;

import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import dev.mcpconformance.internal.wire.SseEvent;

/** Is told of all traffic on one connection, and of what the ledger made of it. */
public interface Observer {
    default void sent(Exchange exchange) {}

    default void received(Frame frame) {}

    /** The reply is taken for this exchange's, at least for now. */
    default void paired(Exchange exchange, Message reply) {}

    /** The server has asked something of the client, in a frame that was just {@linkplain #received received}. */
    default void asked(InputRequest request) {}

    /** The reply fits nothing yet. It is explained later. */
    default void orphaned(Message reply) {}

    /** The exchange has its fate, and all the replies that it will get. */
    default void settled(Exchange exchange) {}

    /** A reply that nothing the client sent can account for. */
    default void stray(Message reply) {}

    /**
     * The server ended with its input still open, and no request waiting.
     *
     * @param last what the client had sent last
     */
    default void quit(Event.Ended ending, Exchange last) {}

    /** A server-sent event has come. Its message, if it has one, is {@linkplain #received received} on its own. */
    default void dispatched(HttpExchange http, SseEvent.Fields event) {}

    /** Nothing more comes for this HTTP request. */
    default void finished(HttpExchange http) {}

    /** All has been told. */
    default void closed() {}
}
