package dev.mcpconformance.internal.engine.confirm;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Grounds;
import dev.mcpconformance.internal.result.Reproduction;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.run.Selection;
import dev.mcpconformance.internal.spec.Requirement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The faults that are established, each under the check that reports it, and the suspects that they explain. */
public final class Convictions {
    private record Conviction(Suspect proved, CheckInfo reporter, int gravity, SameFault same) {
        /** How grave a stop is shows only once its cause is known. */
        boolean explains(Suspect other) {

            boolean wentDownWithIt = proved.symptom() == Symptom.EXIT
                    && other.symptom() == Symptom.NO_RESPONSE
                    && other.session() == proved.session();
            if (other.entry().input().isWritten()
                    && other.lostCall().isPresent()
                    && other.entry() != proved.entry()
                    && !wentDownWithIt) {
                return false;
            }
            return (other.finding().gravity() <= gravity || other.symptom().isStop())
                    && (wentDownWithIt
                            || other.isANarrowerViewOf(proved)
                            || same.explains().test(other));
        }
    }

    private final Selection selection;
    private final Map<CheckInfo, Tally> tallies;
    private final List<Conviction> convictions = new ArrayList<>();

    /** The tallies are those of the checks that ran and of the rules, with no findings yet. */
    public Convictions(Selection selection, Map<CheckInfo, Tally> tallies) {
        this.selection = selection;
        this.tallies = tallies;
    }

    /** Whether a report would show it. {@code --only} hides no crash, hang or lost reply on valid input. */
    boolean isOfInterest(Suspect suspect) {
        if (selection.includes(suspect.source())) {
            return true;
        }
        boolean isLoss = suspect.symptom().isStop() || suspect.finding().showsServiceLost();
        return suspect.needsACause()
                && (!reporterAmong(suspect.owners(), suspect).equals(suspect.source())
                        || (isLoss && !selection.skips(suspect.source())));
    }

    private Optional<CheckInfo> selected(String id) {
        return tallies.keySet().stream()
                .filter(check -> check.id().equals(id) && selection.includes(check))
                .findFirst();
    }

    /** The first of these checks that is reported, or else the rule or the check that found the suspect. */
    private CheckInfo reporterAmong(List<String> ids, Suspect suspect) {
        return ids.stream().flatMap(id -> selected(id).stream()).findFirst().orElse(suspect.source());
    }

    private Tally tallyOf(CheckInfo check) {
        return requireNonNull(tallies.get(check));
    }

    /** Whether a finding in these places is one of every method that the suspect's check looks at. */
    boolean isEverywhere(Suspect suspect, Set<String> places) {
        return suspect.finding().key().item() == null
                && suspect.lostCall().isEmpty()
                && !tallyOf(reporterAmong(suspect.owners(), suspect)).isConfinedTo(places);
    }

    /** Returns the check that reports it. */
    CheckInfo add(Suspect suspect, Cause cause, Reproduction reproduction) {
        CheckInfo reporter = reporterAmong(cause.checks(), suspect);
        tallyOf(reporter).add(new Tally.Sighting(cause.finding().reproducedBy(reproduction), suspect.count()));
        convictions.add(new Conviction(suspect, reporter, cause.finding().gravity(), cause.same()));
        noteMet(suspect, reporter);
        return reporter;
    }

    /** Returns whether an established fault explains the suspect. */
    boolean explain(Suspect suspect) {
        return explainBy(suspect, conviction -> conviction.explains(suspect));
    }

    private boolean explainBy(Suspect suspect, Predicate<Conviction> fits) {
        Optional<Conviction> same = convictions.stream().filter(fits).findFirst();
        same.ifPresent(conviction -> noteMet(suspect, conviction.reporter()));
        return same.isPresent();
    }

    boolean isKnownCause(Journal.Entry input) {
        return convictions.stream()
                .anyMatch(conviction -> conviction.same().causes().test(input));
    }

    /** Puts the suspect down to an established fault whose cause is among these inputs. Returns false if there is none. */
    boolean explainBy(Suspect suspect, List<Journal.Entry> inputs) {
        return explainBy(
                suspect,
                conviction -> inputs.stream().anyMatch(conviction.same().causes()));
    }

    /** Whoever found the suspect has not passed, and neither has a check that set out to verify what it breaks. */
    private void noteMet(Suspect suspect, CheckInfo reporter) {
        List<Requirement> broken =
                suspect.finding().grounds() instanceof Grounds.Broken named ? named.requirements() : List.of();
        Stream<CheckInfo> sender = selected(suspect.entry().input().check())
                .filter(check -> suspect.needsACause() && !Collections.disjoint(check.requirements(), broken))
                .stream();
        Stream.concat(Stream.of(suspect.source()), sender)
                .filter(check -> !check.equals(reporter))
                .forEach(check -> tallyOf(check).metFaultOf(reporter));
    }

    /** The rules that an experiment broke have not passed either, so that an audit of the recording agrees. */
    void noteBrokenIn(Trial trial, CheckInfo reporter) {
        trial.found().stream()
                .filter(found -> found.kind() == Suspect.Kind.BY_A_RULE
                        && found.finding().verdict() == Verdict.FAIL
                        && !found.source().equals(reporter))
                .forEach(found -> tallyOf(found.source()).metFaultOf(reporter));
    }

    /** Whether a report that has no baseline would show this only as part of an established fault. */
    boolean hides(Suspect suspect) {
        return tallies.values().stream()
                .flatMap(Tally::findings)
                .anyMatch(finding -> finding.key().isShownWith(suspect.finding().key())
                        && finding.gravity() >= suspect.finding().gravity());
    }
}
