package dev.mcpconformance.internal.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Something that the server asks of its client: in a request of its own or, in 2026-07-28, in a result.
 *
 * @param message the server's request, or the result that holds it
 * @param key its name in the result's inputRequests; empty for a request of the server's own
 * @param declared the client's capabilities; a missing node if they are not known
 * @param call the call that it is for, if the traffic shows that
 * @param candidates all the calls that it could be for, those that the client has given up included
 */
public record InputRequest(
        Message message,
        Optional<String> key,
        JsonNode json,
        JsonNode declared,
        Optional<Exchange> call,
        List<Exchange> candidates) {

    public String method() {
        return json.path("method").asText();
    }

    public JsonNode params() {
        return json.path("params");
    }

    public Optional<ClientMethod> kind() {
        return ClientMethod.of(method());
    }

    public boolean is(ClientMethod kind) {
        return method().equals(kind.method());
    }

    /** Whether it needs the user or a model, so that its call can end in more than one way. */
    public boolean needsAChoice() {
        return is(ClientMethod.ELICITATION) || is(ClientMethod.SAMPLING);
    }

    public boolean isUrl() {
        return is(ClientMethod.ELICITATION) && params().path("mode").asText().equals("url");
    }

    public boolean isForm() {
        return is(ClientMethod.ELICITATION) && !isUrl();
    }

    public boolean offersTools() {
        return is(ClientMethod.SAMPLING) && (params().hasNonNull("tools") || params().hasNonNull("toolChoice"));
    }

    /** Whether the client has not declared the capability that its method needs. */
    public boolean isUndeclared() {
        return declared.isObject()
                && kind().filter(kind -> !declared.has(kind.capability())).isPresent();
    }

    /** Whether it is an elicitation in a mode that the client has left out. A capability that names no mode means forms. */
    public boolean isInAnUndeclaredMode() {
        JsonNode modes = declared.path("elicitation");
        return modes.isObject()
                && ((isUrl() && !modes.has("url")) || (isForm() && modes.has("url") && !modes.has("form")));
    }

    public boolean offersUndeclaredTools() {
        return offersTools()
                && declared.has("sampling")
                && !declared.path("sampling").has("tools");
    }

    /** Whether the server wants it run as a task, and the client has declared that it can. */
    public boolean becomesATask() {
        return params().has("task")
                && declared.at("/tasks/requests/" + method()).isObject();
    }

    /** The same for each time that the server asks the same thing. */
    int fingerprint() {
        return Objects.hash(
                method(), params().path("message"), params().path("requestedSchema"), params().path("messages"));
    }
}
