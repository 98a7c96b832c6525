package dev.mcpconformance.internal.ledger;

/** What a server did to an id, and how to stop doing it. */
public enum IdChange {
    COERCED("Keep the id as a JSON value and copy it into the reply."),
    STRINGIFIED("Keep the id as a JSON value, not as text, and copy it into the reply."),
    FLOATED("The id went through a floating-point type. Write it back as the integer that it was."),
    ROUNDED("The id was rounded, as a floating-point number is. Keep its digits."),
    WRAPPED("The id overflowed a fixed-width or unsigned integer. Keep it as a JSON value."),
    SHIFTED("The id is off by one. Copy it into the reply and do no arithmetic on it."),
    NORMALISED("The id's spaces, letter case or Unicode form were changed. Treat it as opaque."),
    TRUNCATED("The id was cut short. Do not store it in a buffer or column of fixed size."),
    REENCODED("The id's characters were damaged. Read and write UTF-8, and decode only whole lines."),
    ESCAPED("The id was escaped, quoted or stripped of characters. Let the JSON library write it, once."),
    DROPPED(
            "Every reply, an error too, must repeat the request's id. Test that an id is present, not that it is truthy."),
    CONSTANT("The same id comes back whatever was sent. Copy each request's own id into its reply."),
    COUNTER("The server numbers its replies itself. Copy each request's own id into its reply."),
    PREVIOUS("That is the previous request's id. Keep the id with its request, not in shared state."),
    ANOTHER_REQUEST("That is another request's id. Keep the id with its request, not in shared state."),
    MISROUTED(
            "Its own request was in flight too, and never got it. Send each reply on the POST that asked, and route by the id's type as well as its value."),
    UNRELATED("Copy the request's id into the reply, unchanged.");

    private final String advice;

    IdChange(String advice) {
        this.advice = advice;
    }

    public String advice() {
        return advice;
    }

    /** Whether the id that came back bears no trace of the one that was sent, so that the reply may be another's. */
    public boolean isMixUp() {
        return switch (this) {
            case ANOTHER_REQUEST, PREVIOUS, CONSTANT, COUNTER, UNRELATED, DROPPED -> true;
            default -> false;
        };
    }
}
