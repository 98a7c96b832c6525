package dev.mcpconformance.internal.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A whole response that is not MCP, such as metadata or a token. */
public record Document(HttpResponse response, String body, JsonNode json) {
    public static Document of(HttpResponse response, String body) {
        return new Document(response, body, JsonReader.DEFAULT.tryRead(body).orElse(MissingNode.getInstance()));
    }

    /** A server may drop or ignore the requests for a path that it does not have. */
    public static Document unanswered(HttpRequest request) {
        return of(new HttpResponse(request, 0, Headers.NONE), "");
    }

    /** Zero if no response came. */
    public int status() {
        return response.status();
    }

    public URI uri() {
        return response.request().uri();
    }

    /** False for whatever else a server may answer at a well-known address, such as its home page. */
    public boolean hasAnyOf(String... members) {
        return response.isSuccess() && Stream.of(members).anyMatch(json::has);
    }

    public Optional<String> text(String member) {
        return Optional.ofNullable(json.path(member).textValue());
    }

    /** The strings of a member that is an array. */
    public List<String> texts(String member) {
        return Json.elements(json.path(member))
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .toList();
    }

    /** Where it redirects to. */
    public Optional<URI> redirect() {
        return response.headers()
                .get("Location")
                .filter(any -> status() / 100 == 3)
                .flatMap(location -> Urls.resolve(uri(), location));
    }
}
