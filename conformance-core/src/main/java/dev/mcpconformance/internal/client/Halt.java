package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Skip;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends a check early. The text says why, and how to make the check run. */
public final class Halt extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Skip.Reason reason;
    private final transient @Nullable Obstacle obstacle;

    private Halt(Skip.Reason reason, String text, @Nullable Obstacle obstacle) {
        super(text, null, false, false);
        this.reason = reason;
        this.obstacle = obstacle;
    }

    /** The server has nothing that the check is about. */
    public static Halt notApplicable(String text) {
        return new Halt(Skip.Reason.NOT_APPLICABLE, text, null);
    }

    /** The check needs a call or a load that the user has not allowed. */
    public static Halt notAllowed(String text) {
        return new Halt(Skip.Reason.NOT_ALLOWED, text, null);
    }

    /** The check met a fault that is reported in its own right. */
    public static Halt sameFault(String text) {
        return new Halt(Skip.Reason.SAME_FAULT, text, null);
    }

    /** The server did not serve what the check needs. Unless a failure says why, the run is incomplete. */
    public static Halt blocked(String text, Exchange... evidence) {
        return by(Obstacle.lackOfService(text, Exhibits.of(evidence)));
    }

    public static Halt by(Obstacle obstacle) {
        return new Halt(Skip.Reason.BLOCKED, obstacle.cause(), obstacle);
    }

    public Skip skip() {
        return new Skip(reason, String.valueOf(getMessage()));
    }

    public Optional<Obstacle> obstacle() {
        return Optional.ofNullable(obstacle);
    }
}
