package dev.mcpconformance.junit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.engine.Conversation;
import dev.mcpconformance.internal.junit.Problems;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.wire.JsonReader;
import java.util.List;
import java.util.function.Function;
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
    private final Function<Settings, Conversation> opener;
    private final Settings.Builder settings;
    private @Nullable Conversation conversation;

    McpConnection(Settings.Builder settings, Function<Settings, Conversation> opener) {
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
            conversation = opener.apply(settings.build());
        }
        return conversation;
    }
}
