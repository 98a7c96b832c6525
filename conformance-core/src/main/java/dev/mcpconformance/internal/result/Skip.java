package dev.mcpconformance.internal.result;

import java.util.Locale;

/**
 * Why a check reached no verdict.
 *
 * @param text says why, and how to make the check run
 */
public record Skip(Reason reason, String text) {
    /** From the least to the most that a skip takes away from a run. */
    public enum Reason {
        /** The server has nothing that the check is about. */
        NOT_APPLICABLE,
        /** It needs a call, a load or a credential that the user has not allowed. */
        NOT_ALLOWED,
        /** It met a fault that another check reports. */
        SAME_FAULT,
        /** Something stood in its way, so the run has a failure or an error. */
        BLOCKED;

        /** The name in reports. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public static Skip notApplicable(String text) {
        return new Skip(Reason.NOT_APPLICABLE, text);
    }

    public static Skip sameFaultAs(CheckInfo reporter) {
        return new Skip(
                Reason.SAME_FAULT,
                "It met what " + reporter.id() + " reports. Fix that, and this check will be judged.");
    }

    public static Skip blocked(String text) {
        return new Skip(Reason.BLOCKED, text);
    }

    /** Whether something that the server did kept the check from sending all that it has. */
    public boolean isDueToAFault() {
        return reason == Reason.SAME_FAULT || reason == Reason.BLOCKED;
    }
}
