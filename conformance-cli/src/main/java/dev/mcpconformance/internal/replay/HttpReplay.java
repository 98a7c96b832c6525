package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.wire.Event;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Replays HTTP exchanges, each in the dialogue of its session. */
final class HttpReplay implements Replay {
    /** Bounds what a recording costs in which exchanges never finish. */
    private static final int MOST_TRIPS = 10_000;

    private final Setup setup;
    private final Watcher watcher;
    private final Sessions sessions;
    private final Map<Long, Trip> trips = new LinkedHashMap<>();

    HttpReplay(Header header, Setup setup, Watcher watcher) {
        this.setup = setup;
        this.watcher = watcher;
        this.sessions = new Sessions(header.isOfARun(), setup, watcher);
    }

    @Override
    public void accept(Entry entry) {
        Fact fact = entry.fact();
        if (fact instanceof Fact.Request request) {
            trips.put(entry.exchange(), new Trip(entry.connection(), request, sessions, setup.json(), watcher));
            if (trips.size() > MOST_TRIPS) {
                trips.remove(trips.keySet().iterator().next());
            }
        } else if (entry.exchange() != 0) {
            Optional.ofNullable(trips.get(entry.exchange())).ifPresent(trip -> trip.accept(fact, entry.nanos()));
            if (fact instanceof Fact.Finished || fact instanceof Fact.Undelivered) {
                trips.remove(entry.exchange());
            }
        } else if (fact instanceof Fact.HungUp) {
            sessions.ofRun(entry.connection()).ifPresent(dialogue -> dialogue.hungUp(entry.nanos()));
        } else if (fact instanceof Fact.Ended ended) {
            sessions.ofRun(entry.connection()).ifPresent(dialogue -> {
                dialogue.ended(new Event.Ended(ended.how(), "", entry.nanos()));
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
