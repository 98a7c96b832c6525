package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.result.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How long the kit waits for each thing. The short waits grow with what the server has shown of its speed. */
public final class Waits {
    /** Long enough for one request to get ahead of another. */
    public static final Duration MOMENT = Duration.ofMillis(25);

    /** Long enough for a reply that was written just after another. */
    public static final Duration SETTLING = Duration.ofMillis(250);

    private static final Duration AFTER_A_FENCE = Duration.ofMillis(80);
    private static final Duration BRIEF = Duration.ofSeconds(1);
    private static final Duration IN_AN_EXPERIMENT = Duration.ofMillis(300);
    private static final Duration EXIT_GRACE = Duration.ofSeconds(2);
    private static final Duration SHORTEST_SILENCE = Duration.ofMillis(500);
    private static final Duration LONGEST_SILENCE = Duration.ofMillis(1200);
    private static final Duration BEFORE_OTHER_OPENINGS = Duration.ofSeconds(5);

    private final Limits limits;
    private @Nullable Duration startup;
    private Duration latency = Duration.ZERO;
    private boolean hasLostAReply;
    private boolean hasMissedADeadline;
    private boolean lingers;

    Waits(Limits limits) {
        this.limits = limits;
    }

    /** The longest time without a reply or progress. */
    public Duration timeout() {
        return limits.timeout();
    }

    /** The longest wait for one reply. A server that has run past it has ended the run in an error, and gets no second one. */
    public Duration deadline() {
        return hasMissedADeadline ? timeout() : limits.deadline();
    }

    /** For what the server would write along with the reply to a fence. */
    public Duration quiet() {
        return AFTER_A_FENCE.plus(latency);
    }

    /** For a reply whose absence fails nothing, such as that to invalid input or to a call that nobody asked for. */
    public Duration brief() {
        return atMostATimeout(BRIEF.plus(latency.multipliedBy(2)));
    }

    /** For the reply to a request that usually takes this long. Once a reply is lost the run has failed, and proof may cost less. */
    Duration reply(Duration usual) {
        return hasLostAReply ? atMostATimeout(brief().plus(usual.multipliedBy(3))) : timeout();
    }

    /** The same, while a loss that the sweep has proved is repeated. */
    Duration replyInExperiment(Duration usual) {
        return atMostATimeout(IN_AN_EXPERIMENT.plus(latency.plus(usual).multipliedBy(3)));
    }

    /** For a fence after odd input, or after a request that has had less than a timeout. */
    Duration fence() {
        return atMostATimeout(brief().multipliedBy(2).plus(latency));
    }

    /** Once the server has been seen to start, its silence need not cost the whole start-up timeout. */
    Duration opening() {
        return hasStarted()
                ? Durations.shorter(
                        reply(Duration.ZERO).plus(startup().multipliedBy(3)),
                        Durations.longer(limits.startupTimeout(), timeout()))
                : limits.startupTimeout();
    }

    /** How long a silent server is left alone before other openings are tried on it. */
    Duration beforeOtherOpenings() {
        return hasStarted()
                ? opening()
                : Durations.shorter(
                        atMostATimeout(BEFORE_OTHER_OPENINGS), opening().dividedBy(2));
    }

    /** For an opening that a server may well ignore. */
    Duration unusualOpening() {
        return startup().multipliedBy(2).plus(SETTLING);
    }

    /**
     * How long to listen for a late reply to a notification. A quick start leaves the run time for it, and a slow one
     * suggests a loaded machine, where such a reply is later too.
     */
    public Duration silence() {
        Duration spare = LONGEST_SILENCE.minus(startup().multipliedBy(2));
        Duration needed = Durations.longer(SHORTEST_SILENCE, Durations.shorter(startup(), LONGEST_SILENCE));
        return limits.silenceWindow().orElse(Durations.longer(spare, needed));
    }

    /** How long a correct server may take to exit. */
    public Duration exit() {
        return EXIT_GRACE.plus(Durations.shorter(startup(), EXIT_GRACE));
    }

    /** The same where nothing is judged, so that a server which does not exit costs the wait only once. */
    Duration beforeTheKill() {
        return lingers ? SETTLING : exit();
    }

    private Duration atMostATimeout(Duration wait) {
        return Durations.shorter(wait, timeout());
    }

    boolean hasStarted() {
        return startup != null;
    }

    public Duration startup() {
        return startup == null ? Duration.ZERO : startup;
    }

    /** That of the slowest plain request that is no call. */
    public Duration usualLatency() {
        return latency;
    }

    void noteStartup(Duration time) {
        startup = Durations.longer(startup(), time);
    }

    public void noteLatency(Duration time) {
        latency = Durations.longer(latency, time);
    }

    void noteLostReply() {
        hasLostAReply = true;
    }

    void noteMissedDeadline() {
        hasMissedADeadline = true;
    }

    void noteLingering() {
        lingers = true;
    }
}
