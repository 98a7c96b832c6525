package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.net.URI;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One HTTP request. Events refer to it by identity, since two requests may look the same. */
public final class HttpRequest implements Outgoing {
    /** What a request is for, which decides what may come back. */
    public enum Purpose {
        /** A POST of Streamable HTTP, whose response carries the reply. */
        MESSAGE("POST"),
        /** The GET for what the server says unasked. */
        LISTEN("GET"),
        /** A GET with {@code Last-Event-ID}. */
        RESUME("GET"),
        END_SESSION("DELETE"),
        /** The GET of HTTP+SSE, which carries every message to the client. */
        LEGACY_STREAM("GET"),
        /** A POST of HTTP+SSE. */
        LEGACY_MESSAGE("POST"),
        /** A GET of something that is not MCP, such as metadata. */
        DOCUMENT("GET"),
        /** The same on the origin of the authorization server. */
        FOREIGN_DOCUMENT("GET"),
        /** A POST that asks for a token, or registers a client. */
        OAUTH("POST"),
        /** What a browser asks before it lets a page send a request to another origin. */
        PREFLIGHT("OPTIONS");

        private final String method;

        Purpose(String method) {
            this.method = method;
        }

        public boolean isOutsideMcp() {
            return this == DOCUMENT || this == FOREIGN_DOCUMENT || this == OAUTH;
        }
    }

    private final Purpose purpose;
    private final URI uri;
    private final Headers headers;
    private final @Nullable Frame body;

    /** The headers that a correct client would have sent, if a check chose others. */
    private final @Nullable Headers usual;

    public HttpRequest(Purpose purpose, URI uri, Headers headers, @Nullable Frame body) {
        this(purpose, uri, headers, body, null);
    }

    private HttpRequest(Purpose purpose, URI uri, Headers headers, @Nullable Frame body, @Nullable Headers usual) {
        this.purpose = purpose;
        this.uri = uri;
        this.headers = headers;
        this.body = body;
        this.usual = usual;
    }

    /** This request as a check sends it, with headers of its choice, and judges the response itself. */
    public HttpRequest onTrial(UnaryOperator<Headers> change) {
        return new HttpRequest(purpose, uri, change.apply(headers), body, headers);
    }

    /** The same request at another address. */
    public HttpRequest to(URI other) {
        return new HttpRequest(purpose, other, headers, body, usual);
    }

    /** The same request with a newer token. */
    public HttpRequest withAuthorization(String value) {
        return new HttpRequest(purpose, uri, headers.with(Headers.AUTHORIZATION, value), body, usual);
    }

    public boolean isOnTrial() {
        return usual != null;
    }

    /** Whether a check gave this field its value. */
    public boolean hasChosen(Headers.Field field) {
        return usual != null && !usual.get(field.name()).equals(Optional.of(field.value()));
    }

    public Purpose purpose() {
        return purpose;
    }

    public String method() {
        return purpose.method;
    }

    public URI uri() {
        return uri;
    }

    public Headers headers() {
        return headers;
    }

    public Optional<Frame> body() {
        return Optional.ofNullable(body);
    }

    /** The JSON in the body, or a missing node. */
    public JsonNode json() {
        return body == null ? MissingNode.getInstance() : body.json();
    }
}
