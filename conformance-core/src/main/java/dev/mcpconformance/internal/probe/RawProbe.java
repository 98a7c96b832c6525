package dev.mcpconformance.internal.probe;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** What a user's own test talks through. It stays on one session, and sends nothing of its own but fences. */
public final class RawProbe {
    private final Client client;
    private final Session session;
    private final Set<Exchange> unawaited = new LinkedHashSet<>();

    public RawProbe(Client client) {
        this.client = client;
        this.session = client.lastOpened();
    }

    public Exchange request(Question question) {
        return send(Frame.of(
                session.request(question, session.plainId(client.scout().takesOnlyStrings()))));
    }

    public Exchange send(Frame frame) {
        Exchange exchange = session.connection().send(frame);
        if (exchange.kind() == Exchange.Kind.REQUEST) {
            unawaited.add(exchange);
        } else {
            session.listenForLateReplies();
        }
        return exchange;
    }

    public Optional<Message> awaitReply(Exchange exchange) {
        unawaited.remove(exchange);
        if (session.connection().isOpen() && exchange.waited().isEmpty()) {
            client.awaitFully(session, exchange, client.limits().timeout());
        }
        return exchange.reply();
    }

    /** Sends a fence, and waits out a quiet window. Returns the fence. */
    public Exchange awaitSilence(Exchange exchange) {
        unawaited.remove(exchange);
        Exchange fence = client.fence(session, false);
        session.connection().waitUntil(exchange::isAnswered, client.connector().silenceWindow());
        return fence;
    }

    /** Waits for the replies that the test did not ask about, so that the rules can miss them. */
    public void end() {
        session.leaveOverdue(
                unawaited.stream().filter(request -> !request.isCancelled()).toList());
        client.endSession();
    }
}
