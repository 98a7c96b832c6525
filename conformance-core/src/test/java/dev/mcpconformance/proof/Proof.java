package dev.mcpconformance.proof;

import dev.mcpconformance.ConformanceOptions;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.Urgency;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A fault of the reference server, and what the kit must say of it.
 *
 * @param says part of the message
 * @param others all other failures and warnings that the fault draws, as in {@code fail id.string}
 */
record Proof(
        String fault,
        String check,
        Urgency urgency,
        String says,
        String revision,
        UnaryOperator<ConformanceOptions> options,
        TransportKind transport,
        List<String> others) {
    static Proof fails(String fault, String check, String says) {
        return of(fault, check, Urgency.FAIL, says);
    }

    static Proof warns(String fault, String check, String says) {
        return of(fault, check, Urgency.WARN, says);
    }

    static Proof advises(String fault, String check, String says) {
        return of(fault, check, Urgency.ADVICE, says);
    }

    static Proof cutsShort(String fault, String says) {
        return of(fault, "lifecycle.incomplete", Urgency.ERROR, says);
    }

    private static Proof of(String fault, String check, Urgency urgency, String says) {
        return new Proof(
                fault, check, urgency, says, "2025-11-25", UnaryOperator.identity(), TransportKind.STDIO, List.of());
    }

    boolean isAdvice() {
        return urgency == Urgency.ADVICE;
    }

    Verdict verdict() {
        return isAdvice() ? Verdict.WARN : Verdict.valueOf(urgency.name());
    }

    Proof in(String other) {
        return new Proof(fault, check, urgency, says, other, options, transport, others);
    }

    Proof also(String... more) {
        return new Proof(fault, check, urgency, says, revision, options, transport, List.of(more));
    }

    /** Every failure, warning and error of the run, and no other. */
    List<String> problems() {
        return Stream.concat(Stream.of(verdict() + " " + check), others.stream())
                .toList();
    }

    Proof stateless() {
        return in("2026-07-28");
    }

    Proof with(UnaryOperator<ConformanceOptions> change) {
        return new Proof(fault, check, urgency, says, revision, change, transport, others);
    }

    /** For a check that would leave this fault to an earlier one in a whole run. */
    Proof alone() {
        return with(whole -> whole.only(check));
    }

    /** Leaves out the thousands of requests that try ids and load, for a fault that has nothing to do with them. */
    Proof withoutLoad() {
        return check.matches("(id|notification|concurrency)\\..*|.*huge-request")
                ? this
                : with(whole -> options.apply(whole)
                        .skip("id.*", "concurrency.*", "notification.*", "stdio.huge-request", "http.huge-request"));
    }

    Proof whole() {
        return with(UnaryOperator.identity());
    }

    Proof over(TransportKind other) {
        return new Proof(fault, check, urgency, says, revision, options, other, others);
    }

    /** For a fault that shows only while the kit finds out which revisions the server speaks. */
    Proof inAnyRevision() {
        return in("");
    }

    RunResults run() {
        return Reference.run(
                transport,
                options.apply(revision.isEmpty() ? Reference.OPTIONS : Reference.OPTIONS.revisions(revision)),
                "--fault",
                fault);
    }

    @Override
    public String toString() {
        return fault + " trips " + check + " over " + transport;
    }
}
