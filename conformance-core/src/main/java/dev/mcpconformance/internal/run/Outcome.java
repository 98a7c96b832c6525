package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Reach;
import dev.mcpconformance.internal.result.Skip;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a check or rule saw in one revision, before it is given a verdict.
 *
 * @param unseen why it is skipped if it saw nothing, and has given no reason of its own
 */
public record Outcome(CheckInfo check, Tally tally, Skip unseen, Reach reach) {
    public Outcome(CheckInfo check, Tally tally) {
        this(check, tally, Skip.notApplicable("There was nothing to judge."), Reach.PARTIAL);
    }

    public static Outcome of(CheckInfo check, Finding finding) {
        return of(check, Stream.of(finding));
    }

    public static Outcome of(CheckInfo check, Stream<Finding> findings) {
        Tally tally = new Tally();
        findings.forEach(tally::add);
        return new Outcome(check, tally);
    }

    public static Outcome skipped(CheckInfo check, Skip skip) {
        return new Outcome(check, new Tally(), skip, Reach.PARTIAL);
    }

    /** What a rule saw on all of these connections together. */
    public static Outcome of(Rule rule, List<Judge> judges) {
        Outcome outcome = skipped(rule.info(), Skip.notApplicable(rule.whenUnseen()));
        judges.forEach(judge -> outcome.tally().addAll(judge.tally(rule)));
        return outcome;
    }

    public Outcome whenUnseen(Skip skip) {
        return new Outcome(check, tally, skip, reach);
    }

    /** That of one subject with no finding. */
    Outcome ofItem(Optional<Skip> skip) {
        Tally own = new Tally();
        skip.ifPresentOrElse(own::skipped, own::judged);
        return new Outcome(check, own, unseen, reach);
    }

    public Outcome reaching(Reach other) {
        return new Outcome(check, tally, unseen, other);
    }

    /** Only its crashes, hangs and lost replies on valid input, which are reported whatever {@code --only} selects. */
    public Optional<Outcome> lossesOfService() {
        return Optional.of(of(check, tally.findings().filter(Finding::showsServiceLost)))
                .filter(losses -> losses.tally().hasFailed());
    }
}
