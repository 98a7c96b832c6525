package dev.mcpconformance.internal.probe;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.wire.Id;
import java.time.Duration;
import java.util.List;

/** Another client of a server over HTTP, with a session of its own. The rules judge its traffic too. */
public final class Peer implements AutoCloseable {
    private final Client client;
    private final Session session;
    private final Tally tally;

    Peer(Client client, Session session, Tally tally) {
        this.client = client;
        this.session = session;
        this.tally = tally;
    }

    public Session session() {
        return session;
    }

    public HttpProbe http() {
        return new HttpProbe(client, session.connection(), tally);
    }

    /** The same for every client that has sent as many. */
    public Id plainId() {
        return session.plainId(client.scout().takesOnlyStrings());
    }

    public Exchange send(Question question, Id id) {
        return session.send(question, id);
    }

    /** Waits this long at most, and draws no conclusion. */
    public boolean awaitBriefly(List<Exchange> requests, Duration most) {
        session.connection()
                .waitUntil(
                        () -> requests.stream().allMatch(request -> request.isAnswered() || request.isCutOff()), most);
        return requests.stream().allMatch(Exchange::isAnswered);
    }

    /** Waits until the server has made no progress for so long. What is still open then is the server's fault. */
    public boolean await(List<Exchange> requests, Duration silence) {
        boolean answered = session.connection().await(requests, silence);
        Session.giveUp(requests);
        return answered;
    }

    /** Closes every socket in mid-call, as a client does that crashes. */
    public void drop() {
        session.connection().overHttp().orElseThrow().drop();
    }

    /** Ends the session, and gives every exchange its fate. */
    @Override
    public void close() {
        session.end();
    }
}
