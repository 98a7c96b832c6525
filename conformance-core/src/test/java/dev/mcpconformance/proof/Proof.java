package dev.mcpconformance.proof;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import java.util.function.UnaryOperator;

/**
 * A fault of the reference server, and what the kit must say of it.
 *
 * @param says part of the message
 */
record Proof(
        String fault,
        String check,
        Verdict verdict,
        String says,
        String revision,
        UnaryOperator<ConformanceOptions> options) {
    static Proof fails(String fault, String check, String says) {
        return new Proof(fault, check, Verdict.FAIL, says, "2025-11-25", UnaryOperator.identity());
    }

    static Proof warns(String fault, String check, String says) {
        return new Proof(fault, check, Verdict.WARN, says, "2025-11-25", UnaryOperator.identity());
    }

    Proof in(String other) {
        return new Proof(fault, check, verdict, says, other, options);
    }

    Proof stateless() {
        return in("2026-07-28");
    }

    Proof with(UnaryOperator<ConformanceOptions> change) {
        return new Proof(fault, check, verdict, says, revision, change);
    }

    /** For a check that would leave this fault to an earlier one in a whole run. */
    Proof alone() {
        return with(whole -> whole.only(check));
    }

    RunResults run() {
        return Reference.run(options.apply(Reference.OPTIONS.revisions(revision)), "--fault", fault);
    }

    @Override
    public String toString() {
        return fault + " trips " + check;
    }
}
