package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.probe.Connection;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rule;
import java.util.List;

/** What a check or rule saw in one revision, before it is given a verdict. */
public record Outcome(CheckInfo check, Tally tally) {
    static Outcome of(CheckInfo check, Finding finding) {
        Tally tally = new Tally();
        tally.add(finding);
        return new Outcome(check, tally);
    }

    static Outcome skipped(CheckInfo check, String reason) {
        Tally tally = new Tally();
        tally.skipped(reason);
        return new Outcome(check, tally);
    }

    /** Every connection of a run has a judge as its observer. */
    static Judge judgeOf(Connection connection) {
        return (Judge) connection.observer();
    }

    /** What a rule saw on all of these connections together. */
    public static Outcome of(Rule rule, List<Judge> judges) {
        Outcome outcome = skipped(rule.info(), rule.whenUnseen());
        judges.forEach(judge -> outcome.tally().addAll(judge.tally(rule)));
        return outcome;
    }
}
