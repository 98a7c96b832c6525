package dev.mcpconformance.junit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.engine.Conversation;
import dev.mcpconformance.internal.junit.Problems;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.wire.JsonReader;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A connection for one test of your own. Declare it as a parameter of a {@code @Test} in a {@link McpConformanceTest}.
 *
 * <pre>{@code
 * void unknownCityIsRefused(McpConnection server) {
 *     assertThat(server.request("resources/read", "{\"uri\":\"weather://atlantis\"}")).hasErrorCode(-32002);
 * }
 * }</pre>
 *
 * <p>It opens, handshake included, when it first sends. When the test ends, the kit's rules judge all its traffic. Use it from one thread.
 */
public final class McpConnection {
    private final BiFunction<Settings, Set<ClientMethod>, Conversation> opener;
    private final Map<ClientMethod, List<JsonNode>> firstAnswers = new EnumMap<>(ClientMethod.class);
    private final Settings.Builder settings;
    private @Nullable Conversation conversation;

    McpConnection(Settings.Builder settings, BiFunction<Settings, Set<ClientMethod>, Conversation> opener) {
        this.settings = settings;
        this.opener = opener;
    }

    /**
     * Chooses the revision, such as {@code "2026-07-28"}. Otherwise it is the first that the kit's own checks test.
     *
     * @throws IllegalStateException if something has been sent
     */
    public McpConnection inRevision(String revision) {
        if (conversation != null) {
            throw new IllegalStateException("Choose the revision before anything is sent.");
        }
        settings.revisions(List.of(revision));
        return this;
    }

    /**
     * Gives the result for the server's next request of this method, in either era. Several are used in order. When they have run out, the
     * kit declines an elicitation, and gives a fixed text for sampling. The connection declares elicitation and sampling only if it has an
     * answer for them when it opens.
     *
     * @param method {@code elicitation/create}, {@code sampling/createMessage} or {@code roots/list}
     * @param result any JSON value, valid as a result or not
     * @throws IllegalStateException if the connection has opened without the capability
     */
    public McpConnection answering(String method, String result) {
        ClientMethod kind = ClientMethod.of(method)
                .orElseThrow(() -> new IllegalArgumentException(
                        "A server can ask for elicitation/create, sampling/createMessage and roots/list, and not for "
                                + method + "."));
        JsonNode json = JsonReader.DEFAULT
                .tryRead(result)
                .orElseThrow(() -> new IllegalArgumentException("The result for " + method + " is not JSON."));
        if (conversation == null) {
            firstAnswers.computeIfAbsent(kind, first -> new ArrayList<>()).add(json);
        } else if (kind == ClientMethod.ROOTS || firstAnswers.containsKey(kind)) {
            conversation.answerNext(kind, json);
        } else {
            throw new IllegalStateException("Give the first answer for " + method
                    + " before anything is sent, so that the connection declares " + kind.capability() + ".");
        }
        return this;
    }

    /**
     * Sends a request with a fresh id and whatever {@code _meta} the revision needs. It does not wait for the reply.
     *
     * @param params a JSON object
     */
    public McpExchange request(String method, String params) {
        if (!(JsonReader.DEFAULT.tryRead(params).orElse(null) instanceof ObjectNode object)) {
            throw new IllegalArgumentException(
                    "The params of " + method + " are not a JSON object. To send anything else, use send().");
        }
        return new McpExchange(conversation(), conversation().request(method, object));
    }

    /** Sends one frame exactly as it is, valid or not. It does not wait for a reply. */
    public McpExchange send(String frame) {
        return new McpExchange(conversation(), conversation().send(frame));
    }

    void end() {
        if (conversation != null) {
            Problems.raise(conversation.end());
        }
    }

    private Conversation conversation() {
        if (conversation == null) {
            Conversation opened = opener.apply(settings.build(), firstAnswers.keySet());
            firstAnswers.forEach((kind, results) -> results.forEach(result -> opened.answerNext(kind, result)));
            conversation = opened;
        }
        return conversation;
    }
}
