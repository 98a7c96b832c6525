package dev.mcpconformance.internal.checks.auth;

/** Where a server has to look at a token. */
enum Place {
    OPENING("A request"),
    /** On a connection that a good token has opened, as are the next two. */
    REQUEST("A request"),
    GET("The GET for a session's stream"),
    DELETE("The DELETE of a session");

    private final String request;

    Place(String request) {
        this.request = request;
    }

    /** Starts a sentence. */
    String request() {
        return request;
    }

    boolean isPost() {
        return this == OPENING || this == REQUEST;
    }
}
