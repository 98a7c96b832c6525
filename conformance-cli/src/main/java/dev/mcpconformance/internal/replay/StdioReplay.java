package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.client.Waits;
import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.transport.LineFramer;
import dev.mcpconformance.internal.transport.Tail;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Flaw;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Replays the byte streams of stdio connections. */
final class StdioReplay implements Replay {
    private final Setup setup;
    private final Watcher watcher;
    private final Map<Long, Streams> open = new LinkedHashMap<>();
    private long lastEnded;
    private long now;

    StdioReplay(Setup setup, Watcher watcher) {
        this.setup = setup;
        this.watcher = watcher;
    }

    @Override
    public void accept(Entry entry) {
        now = entry.nanos();
        // One server runs at a time. The client may have written to it, or hung up, just after it ended.
        if (entry.connection() > lastEnded || open.containsKey(entry.connection())) {
            open.computeIfAbsent(entry.connection(), Streams::new).accept(entry.fact());
        }
        if (entry.fact() instanceof Fact.Ended) {
            open.remove(entry.connection());
            lastEnded = Math.max(lastEnded, entry.connection());
        }
    }

    @Override
    public Stream<Dialogue> dialogues() {
        return open.values().stream().map(streams -> streams.dialogue);
    }

    @Override
    public void finish(long nanos) {
        now = nanos;
        open.values().forEach(Streams::cutOff);
        open.clear();
    }

    /** The three streams of one server process. */
    private final class Streams {
        private final Dialogue dialogue;
        private final Lines fromClient;
        private final Lines fromServer;
        private final Tail stderr = new Tail(setup.stderrBytes());
        private long lastOutput;

        Streams(long number) {
            dialogue = new Dialogue(number, TransportKind.STDIO, setup, watcher, Patience.inferred(setup.timeout()));
            fromClient = new Lines(
                    () -> LineFramer.ofInput(setup.json(), this::sent), limit -> overflowed(Source.CLIENT, limit));
            fromServer = new Lines(
                    () -> new LineFramer(setup.json(), frame -> dialogue.accept(new Event.Received(frame.at(now)))),
                    limit -> overflowed(Source.SERVER, limit));
        }

        private void sent(Frame frame) {
            if (frame.has(Flaw.CONTENT_LENGTH)) {
                // To a correct server the header is a line of invalid input, which it may refuse.
                dialogue.sent(Frame.of("Content-Length: " + frame.size())
                        .with(Flaw.CONTENT_LENGTH)
                        .at(now));
            }
            dialogue.sent(frame.at(now));
        }

        private void overflowed(Source from, LimitExceeded limit) {
            watcher.overflowed(limit);
            dialogue.lost(from);
        }

        void accept(Fact fact) {
            if (fact instanceof Fact.Data data) {
                take(data.from(), data.bytes());
            } else if (fact instanceof Fact.Gap gap && gap.from() != Source.STDERR) {
                (gap.from() == Source.CLIENT ? fromClient : fromServer).restart();
                dialogue.lost(gap.from());
            } else if (fact instanceof Fact.HungUp) {
                dialogue.accept(new Event.InputEnded(now));
                fromClient.finish();
            } else if (fact instanceof Fact.Ended ended) {
                fromServer.finish();
                dialogue.accept(new Event.Ended(ended.how(), stderr.text(), now));
                dialogue.close(now);
            }
        }

        private void take(Source from, byte[] bytes) {
            switch (from) {
                case CLIENT -> fromClient.accept(bytes);
                case STDERR -> stderr.append(bytes, bytes.length);
                case SERVER -> {
                    lastOutput = now;
                    fromServer.accept(bytes);
                }
            }
        }

        /** The recording ends while the server runs, so the rest of a line may simply not have come yet. */
        void cutOff() {
            if (now - lastOutput > Waits.SETTLING.toNanos() && fromServer.holdsUnterminatedMessage()) {
                fromServer.finish();
            }
            dialogue.close(now);
        }
    }
}
