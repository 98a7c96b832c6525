package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.List;
import java.util.function.Predicate;

/**
 * What kept a run from part of its plan.
 *
 * @param isOutage whether nothing more is worth sending
 * @param isExplainedBy which failure would be the reason, so that the run has failed and is not merely incomplete
 */
public record Obstacle(String cause, List<Evidence> evidence, boolean isOutage, Predicate<Finding> isExplainedBy) {
    public static final Obstacle GONE = lackOfService(
            "The server ended during the run, and what was left went untested. Give the kit the command that starts it, and it will be started again.",
            List.of());

    static Obstacle lackOfService(String cause, List<Evidence> evidence) {
        return new Obstacle(cause, evidence, false, Finding::showsServiceLost);
    }

    static Obstacle outage(String cause, List<Evidence> evidence) {
        return new Obstacle(cause, evidence, true, finding -> false);
    }

    public static Obstacle rateLimit(List<Evidence> evidence) {
        return outage(
                "The server answers 429 (too many requests), and asks for more waiting than the deadline allows. Lift the limit for the run, run fewer checks with --only, or raise --timeout.",
                evidence);
    }

    /** The server had opened a session before, and did not open this one. */
    static Obstacle noNewSession(Session refused) {
        String cause = refused.transport() == TransportKind.STDIO
                ? "The server did not open a session when it was started again. Does it leave a lock or a port behind?"
                : "The server did not open another session. Has it ended, or does it have one transport for all clients?";
        boolean threw = refused.threwOnOpening();
        return new Obstacle(
                cause,
                refused.openingExhibits(),
                true,
                finding -> threw && finding.failsOn("lifecycle.initialize-answer"));
    }
}
