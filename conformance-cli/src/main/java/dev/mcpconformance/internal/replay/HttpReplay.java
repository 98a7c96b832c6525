package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.wire.Event;
import java.util.stream.Stream;

/** Replays HTTP exchanges, each in the dialogue of its session. */
final class HttpReplay implements Replay {

    private final Sessions sessions;
    private final Trips trips;

    HttpReplay(Header header, Setup setup, Watcher watcher) {

        this.sessions = new Sessions(header.isOfARun(), setup, watcher);
        this.trips = new Trips(sessions, setup.json(), watcher);
    }

    @Override
    public void accept(Entry entry) {
        Fact fact = entry.fact();
        if (entry.exchange() != 0) {
            trips.accept(entry);
        } else if (fact instanceof Fact.HungUp) {
            sessions.ofRun(entry.connection())
                    .ifPresent(dialogue -> dialogue.accept(new Event.InputEnded(entry.nanos())));
        } else if (fact instanceof Fact.Ended ended) {
            sessions.ofRun(entry.connection()).ifPresent(dialogue -> {
                dialogue.accept(new Event.Ended(ended.how(), "", entry.nanos()));
                sessions.close(dialogue, entry.nanos());
            });
        }
    }

    @Override
    public Stream<Dialogue> dialogues() {
        return sessions.all().stream();
    }

    @Override
    public void finish(long nanos) {
        sessions.all().forEach(dialogue -> sessions.close(dialogue, nanos));
    }
}
