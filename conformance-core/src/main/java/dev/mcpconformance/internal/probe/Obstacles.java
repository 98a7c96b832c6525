package dev.mcpconformance.internal.probe;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What has stood in the way of one revision's plan. It waits out a server that turns plain requests away. */
public final class Obstacles {
    private static final int MOST_LOST_SESSIONS = 3;
    private static final int MOST_REFUSALS_IN_A_ROW = 8;
    private static final int MOST_GATEWAY_ERRORS = 16;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(25);

    private final List<Obstacle> met = new ArrayList<>();
    private final Set<Session> lostSessions = new HashSet<>();
    private int gatewayErrors;

    Obstacles() {}

    public void add(Obstacle obstacle) {
        if (!met.contains(obstacle)) {
            met.add(obstacle);
        }
    }

    public boolean isEmpty() {
        return met.isEmpty();
    }

    public boolean endTheRun() {
        return outage().isPresent();
    }

    public void requireNoOutage() {
        outage().ifPresent(lasting -> {
            throw Halt.by(lasting);
        });
    }

    private Optional<Obstacle> outage() {
        return met.stream().filter(Obstacle::isOutage).findFirst();
    }

    /** Why the run is incomplete, if it is. An outage is the likely cause of whatever else was in the way. */
    public Optional<Obstacle> unexplainedBy(List<Finding> findings) {
        return outage().map(Stream::of)
                .orElseGet(met::stream)
                .filter(obstacle -> findings.stream().noneMatch(obstacle.isExplainedBy()))
                .findFirst();
    }

    Halt halt(Obstacle obstacle) {
        add(obstacle);
        return Halt.by(obstacle);
    }

    /** Asks a plain question until it is no longer refused, with growing pauses. Returns the last try. */
    Exchange insist(Supplier<Exchange> ask, Predicate<Exchange> isRefused, Consumer<Duration> pause) {
        for (int tries = 1; ; tries++) {
            Exchange request = ask.get();
            if (!isRefused.test(request)) {
                return request;
            }
            if (tries == MOST_REFUSALS_IN_A_ROW
                    || (request.wasStoppedByGateway() && ++gatewayErrors == MOST_GATEWAY_ERRORS)) {
                throw halt(Obstacle.outage(lastingRefusal(request), Exhibits.of(request)));
            }
            pause.accept(FIRST_PAUSE.multipliedBy(1L << (tries - 1)));
        }
    }

    private static String lastingRefusal(Exchange request) {
        return request.refusal()
                .map(
                        response -> "Plain requests keep getting status " + response.status()
                                + " and no JSON-RPC reply, as from a gateway that does not let them through. Check the server behind it, and the gateway's limits.")
                .orElse(
                        "The server now refuses a plain request that it served before, and its error may say why. If that is a quota or a rate limit, lift it for the run.");
    }

    /** Notes a plain request that got the status for a session that has ended. */
    void noteLostSession(Session session, Exchange request) {
        if (lostSessions.add(session) && lostSessions.size() >= MOST_LOST_SESSIONS) {
            throw halt(Obstacle.outage(
                    "Sessions keep vanishing: " + lostSessions.size()
                            + " got status 404 while they were in use. If several instances serve the URL, keep each session on one. Otherwise keep a session until its client ends it.",
                    Exhibits.of(request)));
        }
    }
}
