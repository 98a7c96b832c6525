package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What client and server have agreed on a connection, learned from its traffic alone. */
final class Negotiated implements Observer {
    private static final int MOST_OPEN = 1000;

    /** The requests without a reply, oldest first. */
    private final Map<Id, Exchange> open = new LinkedHashMap<>();

    private @Nullable Exchange latest;
    private @Nullable Exchange beforeLatest;
    private @Nullable Frame listing;

    /** Each rule asks for the place of the same message. */
    private @Nullable Message placed;

    private String place = "";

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
        beforeLatest = latest;
        latest = exchange;
        if (exchange.id().isValid() && !exchange.method().isEmpty()) {
            open.put(exchange.id(), exchange);
        }
        if (open.size() > MOST_OPEN) {
            open.remove(open.keySet().iterator().next());
        }
        if (listing == null
                && exchange.kind() == Exchange.Kind.REQUEST
                && exchange.method().equals("tools/list")) {
            listing = exchange.sent();
        }
    }

    @Override
    public void paired(Exchange exchange, Message reply) {
        open.remove(exchange.id(), exchange);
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

    /** The tool calls that are being waited for. */
    List<Exchange> openCalls() {
        return open.values().stream()
                .filter(request -> request.method().equals("tools/call")
                        && !request.isCancelled()
                        && request.waited().isEmpty())
                .toList();
    }

    /** The first request for the tools. */
    Optional<Frame> listing() {
        return Optional.ofNullable(listing);
    }

    /** The method of a message or, for a reply, of its request. Empty where that cannot be told. */
    @SuppressWarnings("ReferenceEquality") // Each rule asks about the very same message in turn.
    String placeOf(Message message) {
        if (message != placed) {
            placed = message;
            place = message.isReply() ? causeOf(message).map(Places::of).orElse("") : Places.of(message.method());
        }
        return place;
    }

    /** The request that a reply answers, the subscription that a notification is of, or the last thing sent. Odd input is followed at once by a fence, and is the likelier cause. */
    private Optional<Exchange> causeOf(Message message) {
        Exchange request = message.isReply() ? open.get(message.id()) : null;
        if (request != null) {
            return Optional.of(request);
        }
        if (message.params().path("_meta").has(MetaKey.SUBSCRIPTION_ID)) {
            return open.values().stream().filter(Exchange::isListen).reduce((earlier, later) -> later);
        }
        return Optional.ofNullable(beforeLatest)
                .filter(Exchange::isOdd)
                .or(() -> Optional.ofNullable(latest)
                        .filter(last -> !message.isReply() || (!last.isAnswered() && open.size() <= 1)));
    }

    /** The message, after what most likely drew it. */
    List<Evidence> exhibits(Message message) {
        return causeOf(message)
                .map(exchange -> List.of(Exhibits.sent(exchange.sent()), Exhibits.received(exchange, message)))
                .orElse(List.of(Exhibits.received(message.frame())));
    }
}
