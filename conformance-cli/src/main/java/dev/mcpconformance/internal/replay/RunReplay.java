package dev.mcpconformance.internal.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.LineFramer;
import dev.mcpconformance.internal.transport.Tail;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Replays a run that has marked its frames and its decisions, so that each ledger is told what the run's own was. */
final class RunReplay implements Replay {
    private final TransportKind transport;
    private final Outline outline;
    private final Setup setup;
    private final Watcher watcher;
    private final Map<Long, Connection> open = new LinkedHashMap<>();
    private long now;

    RunReplay(TransportKind transport, Outline outline, Setup setup, Watcher watcher) {
        this.transport = transport;
        this.outline = outline;
        this.setup = setup;
        this.watcher = watcher;
    }

    @Override
    public void accept(Entry entry) {
        if (entry.connection() == 0 || !outline.expects(entry)) {
            return;
        }
        now = entry.nanos();
        if (!outline.isSetAside(entry)) {
            open.computeIfAbsent(entry.connection(), Connection::new).accept(entry);
        }
        // The kit may send, or give up, before it learns that the server has ended.
        if (outline.countOff(entry)) {
            Optional.ofNullable(open.remove(entry.connection())).ifPresent(over -> over.dialogue.close(now));
        }
    }

    @Override
    public Stream<Dialogue> dialogues() {
        return open.values().stream().map(connection -> connection.dialogue);
    }

    @Override
    public void finish(long nanos) {
        dialogues().forEach(dialogue -> dialogue.close(nanos));
        open.clear();
    }

    /** One connection of the run, over either transport. */
    private final class Connection implements Trip.Routes {
        private final Dialogue dialogue;
        private final SentFrames fromClient;
        private final Lines fromServer;
        private final Tail stderr = new Tail(setup.stderrBytes());
        private final Trips trips;
        private boolean ended;

        Connection(long number) {
            dialogue = new Dialogue(
                    number,
                    transport == TransportKind.STDIO ? transport : TransportKind.HTTP,
                    setup,
                    watcher,
                    Patience.asMarked());
            fromClient = new SentFrames(setup.json(), dialogue, watcher);
            fromServer = new Lines(
                    () -> new LineFramer(setup.json(), frame -> dialogue.accept(new Event.Received(frame.at(now)))),
                    limit -> {
                        watcher.overflowed(limit);
                        dialogue.lost(Source.SERVER);
                    });
            trips = new Trips(this, setup.json(), watcher);
        }

        void accept(Entry entry) {
            Fact fact = entry.fact();
            if (entry.exchange() != 0) {
                if (!ended) {
                    trips.accept(entry);
                }
            } else if (fact instanceof Fact.Framed frame) {
                fromClient.announce(frame, now);
            } else if (fact instanceof Fact.Data data) {
                take(data.from(), data.bytes());
            } else if (fact instanceof Fact.Gap gap) {
                lose(gap.from());
            } else if (fact instanceof Fact.GaveUp gaveUp) {
                dialogue.gaveUp(gaveUp.id(), gaveUp.waited(), now);
            } else if (fact instanceof Fact.Adopted adopted) {
                dialogue.adopt(adopted.ids());
            } else if (fact instanceof Fact.HungUp) {
                dialogue.accept(new Event.InputEnded(now));
            } else if (fact instanceof Fact.Ended end) {
                ended = true;
                fromServer.finish();
                dialogue.accept(new Event.Ended(end.how(), stderr.text(), now));
            }
        }

        private void take(Source from, byte[] bytes) {
            switch (from) {
                case CLIENT -> fromClient.accept(bytes, now);
                case SERVER -> fromServer.accept(bytes);
                case STDERR -> stderr.append(bytes, bytes.length);
            }
        }

        private void lose(Source from) {
            if (from == Source.CLIENT) {
                fromClient.lose();
            } else if (from == Source.SERVER) {
                fromServer.restart();
                dialogue.lost(from);
            }
        }

        @Override
        public Dialogue of(long connection, Fact.Request head, JsonNode body, boolean opens, long nanos) {
            return dialogue;
        }

        @Override
        public Optional<Frame> frame(long number) {
            return fromClient.numbered(number);
        }

        @Override
        public void announced(String endpoint, Dialogue announcer) {
            announcer.useLegacyTransport();
        }
    }
}
