package dev.mcpconformance.internal.result;

/** What a finding shows. It tells whether two findings may be one fault. */
public enum Symptom {
    /** Only its own check can find it. */
    OTHER(Kind.OWN),
    /** An entry of the calls file names a tool that is not listed. The detail is that name. */
    UNLISTED(Kind.OWN),
    /** A call kept the server from answering a ping. */
    PING_BLOCKED(Kind.OWN),
    /** An HTTP response that should have come, or ended, is still open. */
    STREAM_HELD(Kind.OWN),

    /** The id's value came back in another JSON type. */
    ID_RETYPED(Kind.PAIRING),
    ID_ALTERED(Kind.PAIRING),
    ID_REFUSED(Kind.PAIRING),
    ID_INVENTED(Kind.PAIRING),
    CROSSED_REPLY(Kind.PAIRING),
    STRAY_REPLY(Kind.PAIRING),
    SECOND_REPLY(Kind.PAIRING),
    NOTIFICATION_ANSWERED(Kind.PAIRING),
    LATE_REPLY(Kind.PAIRING),
    GATEWAY(Kind.PAIRING),
    SESSION_LOST(Kind.PAIRING),
    /** The server went on, and never answered this request. */
    NO_REPLY(Kind.PAIRING),
    HANG(Kind.PAIRING),
    EXIT(Kind.PAIRING),

    SHAPE(Kind.SHARED),
    REQUEST_UNREAD(Kind.SHARED),
    ERROR_CODE(Kind.SHARED),
    INVALID_INPUT_MISHANDLED(Kind.SHARED),
    UNUSABLE_VERSION(Kind.SHARED),
    NOT_NEGOTIATED(Kind.SHARED),
    BATCH_MISHANDLED(Kind.SHARED),
    NOT_ACKNOWLEDGED(Kind.SHARED),
    WRONG_STREAM(Kind.SHARED),
    NOT_202(Kind.SHARED),
    GET_HELD(Kind.SHARED),
    NO_RESPONSE(Kind.SHARED),
    ONE_CLIENT_ONLY(Kind.SHARED),
    /** Any token is let in. The detail is where. */
    TOKEN_UNCHECKED(Kind.SHARED),
    /** A bad token is refused with another status than 401, which is the detail. */
    TOKEN_STATUS(Kind.SHARED),
    MISHAP(Kind.SHARED);

    private enum Kind {
        OWN,
        PAIRING,
        SHARED
    }

    private final Kind kind;

    Symptom(Kind kind) {
        this.kind = kind;
    }

    /** Whether any input can draw it, so that an experiment must show which one does. Its check then reports it. */
    public boolean isOfPairing() {
        return kind == Kind.PAIRING;
    }

    /** Whether a report shows it once, however many checks found it. */
    public boolean isShownOnce() {
        return kind == Kind.SHARED
                || this == NOTIFICATION_ANSWERED
                || this == GATEWAY
                || this == SESSION_LOST
                || this == LATE_REPLY;
    }

    /** Whether it is a reply that answers nothing. Its rule reports it, whatever drew it. */
    public boolean isExtraReply() {
        return this == STRAY_REPLY || this == SECOND_REPLY;
    }

    public boolean isLoss() {
        return this == NO_REPLY || isStop();
    }

    /** Whether nothing more can be tested on the connection. */
    public boolean isStop() {
        return this == HANG || this == EXIT;
    }

    public boolean isChangedId() {
        return this == ID_RETYPED || this == ID_ALTERED;
    }
}
