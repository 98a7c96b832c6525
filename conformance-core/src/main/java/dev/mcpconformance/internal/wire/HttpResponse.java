package dev.mcpconformance.internal.wire;

import java.util.Locale;

/** The head of the response to one request. */
public record HttpResponse(HttpRequest request, int status, Headers headers) {
    public static final String JSON = "application/json";
    public static final String EVENT_STREAM = "text/event-stream";

    public boolean isSuccess() {
        return status / 100 == 2;
    }

    /** The content type in lower case and without parameters; empty if there is none. */
    public String mediaType() {
        String type = headers.get(Headers.CONTENT_TYPE).orElse("");
        int parameters = type.indexOf(';');
        return (parameters < 0 ? type : type.substring(0, parameters)).strip().toLowerCase(Locale.ROOT);
    }

    public boolean isEventStream() {
        return isSuccess() && mediaType().equals(EVENT_STREAM);
    }

    /** A status that a firewall, a proxy or a limit on size gives, whatever the server would have said. */
    public boolean suggestsGateway() {
        return status == 403 || status == 413 || (status >= 502 && status <= 504);
    }

    /** Whether it refuses a token that may be good, and lacks a scope. */
    public boolean wantsMoreScope() {
        return status == 403 && Challenge.of(this).saysInsufficientScope();
    }

    public boolean isRateLimit() {
        return status == 429;
    }

    /** How a server says that the request's session is over. */
    public boolean endsSession() {
        return status == 404 && request.headers().has(Headers.SESSION_ID);
    }
}
