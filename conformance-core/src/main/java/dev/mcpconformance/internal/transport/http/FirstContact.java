package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.Unreachable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds out from the first POST whether a URL is Streamable HTTP, may be HTTP+SSE, or is no MCP server. Until that is
 * clear it holds the events back, so that a refusal on the way to the older transport is not judged.
 */
final class FirstContact implements Consumer<Event> {
    private static final Set<Integer> FALL_BACK_ON = Set.of(400, 404, 405);

    private final HttpSite site;
    private final Consumer<Event> sink;
    private final List<Event> held = new ArrayList<>();
    private boolean holding = true;

    FirstContact(HttpSite site, Consumer<Event> sink) {
        this.site = site;
        this.sink = sink;
    }

    @Override
    public void accept(Event event) {
        if (event instanceof HttpEvent.Responded responded
                && responded.response().isEventStream()) {
            site.found(TransportKind.HTTP);
            holding = false;
        }
        if (holding && !(event instanceof Event.Paused) && held.size() < 100) {
            held.add(event);
        } else {
            release();
            sink.accept(event);
        }
    }

    /** Whether the specification's fallback says to try a GET. */
    static boolean suggestsLegacy(Call call) {
        return !call.hasOwnReply()
                && call.response()
                        .filter(response -> FALL_BACK_ON.contains(response.status()))
                        .isPresent();
    }

    /** Passes the events on, or throws why there is no server. */
    void conclude(Call call) {
        if (!site.isFound() && !call.trip().isAborted()) {
            Optional<Unreachable> absence = call.failure()
                    .map(failure ->
                            site.withOutput(Absence.of(failure, site.dialer().firstHop())))
                    .or(() -> call.response()
                            .flatMap(response -> site.refusalIn(response, call.body())
                                    .or(() -> Absence.of(response, call.body(), call.hasMessage()))));
            if (absence.isPresent()) {
                throw absence.get();
            }
        }
        if (call.hasMessage()) {
            site.found(TransportKind.HTTP);
        }
        release();
    }

    private void release() {
        held.forEach(sink);
        held.clear();
    }
}
