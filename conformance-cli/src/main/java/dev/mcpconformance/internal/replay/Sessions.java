package dev.mcpconformance.internal.replay;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Id;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the dialogue that an HTTP request belongs to. Sockets say nothing about that: a client uses several, and a
 * gateway shares them. In the recording of a run, though, each connection is one client.
 */
final class Sessions implements Trip.Routes {
    /** Past this, the one that was used longest ago is judged and closed. Any later traffic of it starts anew. */
    private static final int MOST_OPEN = 64;

    private static final int SHARE_OF_THE_TRANSCRIPT = 16;

    private final boolean ofRun;
    private final Replay.Setup setup;
    private final Watcher watcher;

    /** In the order of their last use. */
    private final Set<Dialogue> open = new LinkedHashSet<>();

    private final Map<Long, Dialogue> byConnection = new HashMap<>();
    private final Map<String, Dialogue> bySession = new HashMap<>();
    private final Map<String, Dialogue> byEndpoint = new HashMap<>();
    private long count;

    Sessions(boolean ofRun, Replay.Setup setup, Watcher watcher) {
        this.ofRun = ofRun;
        this.setup =
                ofRun ? setup : setup.withTranscript(Math.max(1, setup.transcriptBytes() / SHARE_OF_THE_TRANSCRIPT));
        this.watcher = watcher;
    }

    List<Dialogue> all() {
        return List.copyOf(open);
    }

    /**
     * Real clients draw 3xx and 4xx in the normal course of things: to sign in, to find the transport or the era, or with an
     * old session. The kit does so only until its connection is open.
     */
    @Override
    public boolean isRoutineRefusal(int status, Dialogue dialogue) {
        return status >= 300 && status < 500 && !(ofRun && dialogue.isOpened());
    }

    @Override
    public boolean isOpen(Dialogue dialogue) {
        return open.contains(dialogue);
    }

    Optional<Dialogue> ofRun(long connection) {
        return Optional.ofNullable(byConnection.get(connection));
    }

    @Override
    public boolean isLegacyEndpoint(String url) {
        return byEndpoint.containsKey(url);
    }

    /** The dialogue for a request. One that opens a session, or the stream of HTTP+SSE, gets a new one. */
    @Override
    public Dialogue of(long connection, Fact.Request head, JsonNode body, boolean opens, long nanos) {
        Dialogue dialogue;
        Optional<String> session = head.headers().get(Headers.SESSION_ID);
        if (ofRun) {
            dialogue = byConnection.computeIfAbsent(connection, this::start);
        } else if (isLegacyEndpoint(head.url())) {
            dialogue = requireNonNull(byEndpoint.get(head.url()));
        } else if (opens) {
            dialogue = start(++count);
        } else if (session.isPresent()) {
            dialogue = bySession.computeIfAbsent(session.get(), unknown -> start(++count));
        } else {
            dialogue = anonymous(head, body);
        }
        open.remove(dialogue);
        makeRoom(nanos);
        open.add(dialogue);
        return dialogue;
    }

    /** Without a session, two clients differ only in their revision, or by having the same id in flight. */
    private Dialogue anonymous(Fact.Request head, JsonNode body) {
        Optional<Revision> stated = head.headers().get(Headers.PROTOCOL_VERSION).flatMap(Revision::of);
        Id id = body.has("method") ? Id.from(body.path("id")) : Id.ABSENT;
        Dialogue dialogue = open.stream()
                .filter(known ->
                        !bySession.containsValue(known) && !byEndpoint.containsValue(known) && !known.hasOpen(id))
                .filter(known -> stated.isPresent()
                        ? known.revision().equals(stated)
                        : known.revision()
                                .filter(agreed -> !agreed.isBefore(Revision.V2025_06_18))
                                .isEmpty())
                .reduce((older, newer) -> newer)
                .orElseGet(() -> start(++count));
        dialogue.share();
        return dialogue;
    }

    private Dialogue start(long number) {
        return new Dialogue(number, TransportKind.HTTP, setup, watcher, Patience.inferred(setup.timeout()));
    }

    @Override
    public void issued(String session, Dialogue dialogue) {
        bySession.put(session, dialogue);
    }

    @Override
    public void announced(String endpoint, Dialogue dialogue) {
        dialogue.useLegacyTransport();
        byEndpoint.put(endpoint, dialogue);
    }

    private void makeRoom(long nanos) {
        if (open.size() >= MOST_OPEN) {
            close(
                    open.stream()
                            .filter(dialogue -> !dialogue.hasOpenResponse())
                            .findFirst()
                            .orElse(open.iterator().next()),
                    nanos);
        }
    }

    void close(Dialogue dialogue, long nanos) {
        if (open.remove(dialogue)) {
            Stream.of(byConnection, bySession, byEndpoint)
                    .forEach(index -> index.values().removeIf(dialogue::equals));
            dialogue.close(nanos);
        }
    }
}
