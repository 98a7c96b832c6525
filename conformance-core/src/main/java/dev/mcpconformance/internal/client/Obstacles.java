package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.diagnosis.HttpFaults;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What has stood in the way of one revision's plan.  */
public final class Obstacles {
    private static final int MOST_LOST_SESSIONS = 3;

    private static final int MOST_GATEWAY_ERRORS = 16;

    private final List<Obstacle> met = new ArrayList<>();
    private final Set<Session> lostSessions = new HashSet<>();
    private int gatewayErrors;

    Obstacles() {}

    /** A copy, which what happens from now on does not change. */
    public Obstacles soFar() {
        Obstacles copy = new Obstacles();
        copy.met.addAll(met);
        return copy;
    }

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

    /** Notes a plain request that a gateway stopped. */
    void noteGatewayError(Exchange request) {
        if (++gatewayErrors == MOST_GATEWAY_ERRORS) {
            throw haltForLastingRefusal(request);
        }
    }

    Halt haltForLastingRefusal(Exchange request) {
        return halt(Obstacle.outage(lastingRefusal(request), Exhibits.of(request)));
    }

    private static String lastingRefusal(Exchange request) {
        return request.refusal()
                .map(
                        response -> "Plain requests keep getting status " + response.status()
                                + HttpFaults.lackedScope(response)
                                        .map(advice -> ". " + advice)
                                        .orElse(
                                                " and no JSON-RPC reply, as from a gateway that does not let them through. Check the server behind it, and the gateway's limits."))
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
