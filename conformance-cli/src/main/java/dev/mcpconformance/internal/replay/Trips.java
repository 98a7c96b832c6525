package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.wire.JsonReader;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The HTTP exchanges of a recording that have not finished. */
final class Trips {
    /** Bounds what a recording costs in which exchanges never finish. */
    private static final int MOST = 10_000;

    private final Trip.Routes routes;
    private final JsonReader json;
    private final Watcher watcher;
    private final Map<Long, Trip> open = new LinkedHashMap<>();

    Trips(Trip.Routes routes, JsonReader json, Watcher watcher) {
        this.routes = routes;
        this.json = json;
        this.watcher = watcher;
    }

    void accept(Entry entry) {
        Fact fact = entry.fact();
        if (fact instanceof Fact.Request request) {
            open.put(entry.exchange(), new Trip(entry.connection(), request, routes, json, watcher));
            if (open.size() > MOST) {
                open.remove(open.keySet().iterator().next());
            }
            return;
        }
        Optional.ofNullable(open.get(entry.exchange())).ifPresent(trip -> trip.accept(fact, entry.nanos()));
        if (fact instanceof Fact.Finished || fact instanceof Fact.Undelivered) {
            open.remove(entry.exchange());
        }
    }
}
