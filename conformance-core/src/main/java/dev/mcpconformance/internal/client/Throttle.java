package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.result.Durations;
import java.time.Duration;

/** Tells a refusal that is about a request from one that any request would draw, and slows down for the second. */
final class Throttle {
    private static final int GROWTH = 4;

    private final Waits waits;
    private Duration usualWait = Duration.ZERO;
    private Duration waitedInAll = Duration.ZERO;

    Throttle(Waits waits) {
        this.waits = waits;
    }

    /** One request that may have to be made again. */
    interface Attempt {
        boolean isRefused();

        /** Sends a plain request that the server has served before. */
        boolean isControlServed();

        void repeat();

        void pause(Duration time);
    }

    /**
     * Repeats a refused request until it is served, or has been refused so many times beside a control that was served.
     * Returns false if the control was refused for a whole timeout.
     */
    boolean insist(Attempt attempt, int refusalsThatCount) {
        Duration waited = Duration.ZERO;
        int needed = refusalsThatCount;
        int besideService = 0;
        while (attempt.isRefused()) {
            if (attempt.isControlServed()) {
                // The control may have got a slot that had just come free, or the last one.
                if (++besideService >= (hasShown() ? 2 : needed)) {
                    break;
                }
            } else if (waited.compareTo(waits.timeout()) >= 0) {
                return false;
            } else {
                besideService = 0;
                needed = 2;
            }
            Duration pause = Durations.longer(
                    Waits.MOMENT,
                    waited.isZero() ? usualWait.multipliedBy(GROWTH - 1).dividedBy(GROWTH) : waited.dividedBy(GROWTH));
            attempt.pause(pause);
            waited = waited.plus(pause);
            attempt.repeat();
        }
        if (!waited.isZero() && !attempt.isRefused()) {
            usualWait = waited;
            waitedInAll = waitedInAll.plus(waited);
        }
        return true;
    }

    boolean hasShown() {
        return !usualWait.isZero();
    }

    /** How long the limit took to lift the last time. */
    Duration usualWait() {
        return usualWait;
    }

    Duration waitedInAll() {
        return waitedInAll;
    }
}
