package dev.mcpconformance.internal.wire;

/**
 * What happened to one HTTP request: {@link Requested}, then {@link Responded} if a response came, then any {@link
 * Dispatched} and {@link Event.Received}, and last {@link Finished}.
 */
public sealed interface HttpEvent extends Event {
    HttpRequest request();

    /** The request is on its way. If it has a body, that is the very frame which the ledger was told of. */
    record Requested(HttpRequest request, long nanos) implements HttpEvent {}

    /** The head of the response has come. */
    record Responded(HttpResponse response, long nanos) implements HttpEvent {
        @Override
        public HttpRequest request() {
            return response.request();
        }
    }

    /** A server-sent event. If it holds a message, the frame follows. */
    record Dispatched(HttpRequest request, SseEvent.Fields fields, long nanos) implements HttpEvent {}

    /**
     * Nothing more comes for this request.
     *
     * @param text the start of the body, or why there is no response
     * @param unterminated whether a whole message was left in an event that no blank line ended
     */
    record Finished(HttpRequest request, End end, String text, boolean unterminated, long nanos) implements HttpEvent {}

    /** Why nothing more comes. */
    enum End {
        COMPLETE,
        /** The connection failed. */
        BROKEN,
        CLOSED_BY_CLIENT
    }
}
