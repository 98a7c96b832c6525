package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What client and server have agreed on a connection, learned from its traffic alone. */
final class Terms implements Observer {
    private static final int REMEMBERED_REQUESTS = 64;

    private final Deque<Exchange> recent = new ArrayDeque<>();

    /** Forgotten as soon as possible, so that large replies are not kept. */
    private final List<Exchange> answeredAtLength = new ArrayList<>();

    private @Nullable Revision revision;
    private @Nullable JsonNode serverCapabilities;
    private @Nullable JsonNode clientCapabilities;
    private boolean clientSentBatch;

    @Override
    public void sent(Exchange exchange) {
        clientSentBatch |= exchange.sent().json().isArray();
        if (revision == null && exchange.kind() != Exchange.Kind.TRIAL) {
            revision = Revision.of(exchange.params()
                            .path("_meta")
                            .path(MetaKey.PROTOCOL_VERSION)
                            .asText())
                    .orElse(null);
        }
        if (clientCapabilities == null && exchange.method().equals("initialize")) {
            clientCapabilities = exchange.params().path("capabilities");
        }
        recent.addFirst(exchange);
        answeredAtLength.forEach(recent::remove);
        answeredAtLength.clear();
        if (recent.size() > REMEMBERED_REQUESTS) {
            recent.removeLast();
        }
    }

    @Override
    public void paired(Exchange exchange, Message reply) {
        if (reply.frame().size() > Exchange.ORDINARY_SIZE) {
            answeredAtLength.add(exchange);
        }
    }

    @Override
    public void received(Frame frame) {
        for (Message message : frame.messages()) {
            // A real client may go on to initialize after a server/discover that was answered too late.
            boolean opens =
                    serverCapabilities == null || (message.result().has("protocolVersion") && !isHandshakeEra());
            if (opens && message.result().has("capabilities")) {
                serverCapabilities = message.result().path("capabilities");
                Revision.of(message.result().path("protocolVersion").asText()).ifPresent(agreed -> revision = agreed);
            }
        }
    }

    private boolean isHandshakeEra() {
        return revision != null && revision.era() == Era.HANDSHAKE;
    }

    Optional<Revision> revision() {
        return Optional.ofNullable(revision);
    }

    /** Empty until the server has declared them. */
    Optional<JsonNode> serverCapabilities() {
        return Optional.ofNullable(serverCapabilities);
    }

    /** Empty until the client has sent initialize. */
    Optional<JsonNode> clientCapabilities() {
        return Optional.ofNullable(clientCapabilities);
    }

    boolean isStateless() {
        return revision != null && revision.era() == Era.STATELESS;
    }

    boolean clientSentBatch() {
        return clientSentBatch;
    }

    /** The message, after the request that it answers or else the last thing sent. */
    List<Evidence> exhibits(Message message) {
        // Invalid input is followed at once by a fence, and is the likelier cause of a notification.
        Optional<Exchange> cause = message.isReply()
                ? recent.stream()
                        .filter(exchange -> exchange.id().equals(message.id()))
                        .findFirst()
                : recent.stream()
                        .limit(2)
                        .filter(Exchange::isOdd)
                        .findFirst()
                        .or(() -> recent.stream().findFirst());
        return cause.map(exchange -> List.of(Exhibits.sent(exchange.sent()), Exhibits.received(exchange, message)))
                .orElse(List.of(Exhibits.received(message.frame())));
    }
}
