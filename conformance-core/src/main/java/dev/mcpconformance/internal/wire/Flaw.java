package dev.mcpconformance.internal.wire;

/** Something wrong with how a frame was written. The kit reads it all the same, so that the run can go on. */
public enum Flaw {
    INVALID_UTF8,
    BYTE_ORDER_MARK,
    /** Spread over several lines. */
    MULTI_LINE,
    /** Shares its line with another message. */
    SHARED_LINE,
    /** Follows a {@code Content-Length} header. */
    CONTENT_LENGTH,
    /** No newline ends it. */
    UNTERMINATED,
    /** Cut out of a line of other text, so it may be a log's copy of a message. */
    AMID_TEXT,
    /** JSON under the content type of an event stream, or the other way round. */
    MISLABELLED,
    /** It is one of several lines of JSON in one HTTP body. */
    JSON_LINES,
    /** In a server-sent event that is not named {@code message}, which clients ignore. */
    OTHER_EVENT_NAME
}
