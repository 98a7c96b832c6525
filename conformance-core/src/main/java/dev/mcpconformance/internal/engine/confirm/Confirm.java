package dev.mcpconformance.internal.engine.confirm;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.run.Grouping;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides which suspects are faults. A suspect is first repeated alone. If that does not show it, its burst is repeated, or
 * what went before it. {@link Diagnosis} is told how each one fared.
 */
public final class Confirm {
    private static final int TRIES_IN_TURN = 3;
    private static final int TRIES_OF_A_BURST = 3;
    private static final int TRIES_AMONG_LIKE_SUSPECTS = 2;

    private final Laboratory laboratory;
    private final Convictions convictions;
    private final Diagnosis diagnosis;
    private final List<Suspect> suspects;
    private final boolean needsEachFault;
    private final List<Suspect> pending = new ArrayList<>();

    /** Those that their own input does not explain. */
    private final List<Suspect> unexplained = new ArrayList<>();

    /** A baseline {@code needsEachFault}, also those that a report shows as one. */
    public Confirm(
            Laboratory laboratory,
            Convictions convictions,
            Diagnosis diagnosis,
            List<Suspect> suspects,
            boolean needsEachFault) {
        this.laboratory = laboratory;
        this.convictions = convictions;
        this.diagnosis = diagnosis;
        this.suspects = Suspect.distinctAndInOrder(suspects.stream().filter(convictions::isOfInterest));
        this.needsEachFault = needsEachFault;
    }

    public void run() {
        confirmEach(suspects.stream().filter(Suspect::isGrave).toList());
        confirmTogether(suspects.stream()
                .filter(suspect -> !suspect.isGrave() && !suspect.finding().advice())
                .toList());
        for (Suspect suspect : suspects) {
            if (!suspect.isGrave() && suspect.finding().advice() && !convictions.explain(suspect)) {
                diagnosis.untried(suspect);
            }
        }
    }

    private void confirmEach(List<Suspect> some) {
        pending.addAll(some);
        drain(pending, this::confirm);
        // A burst is the likeliest to show a race again, and one of plain requests shows the most general.
        unexplained.sort(Comparator.comparing((Suspect suspect) -> !suspect.wasInCompany())
                .thenComparing(suspect -> Checks.find(suspect.entry().input().check())
                        .filter(Check::reportsRaces)
                        .isEmpty())
                .thenComparing(
                        suspect -> suspect.wasInCompany() ? 0 : suspect.entry().nanos()));
        drain(unexplained, this::trace);
    }

    private void drain(List<Suspect> queue, Consumer<Suspect> experiment) {
        while (!queue.isEmpty()) {
            Suspect next = queue.remove(0);
            if (!convictions.explain(next)) {
                experiment.accept(next);
            }
        }
    }

    private void confirm(Suspect suspect) {
        if (suspect.restsOnAOneOff() || (!needsEachFault && !suspect.isUnproved() && convictions.hides(suspect))) {
            diagnosis.untried(suspect);
        } else if (suspect.checkToRerun().isPresent()) {
            rerun(suspect, suspect.checkToRerun().get());
        } else if (suspect.wasInCompany()) {
            unexplained.add(suspect);
        } else {
            laboratory
                    .play(Script.alone(suspect, laboratory.plainOpening()), suspect)
                    .ifPresentOrElse(trial -> judgeAlone(suspect, trial), () -> diagnosis.untried(suspect));
        }
    }

    private void judgeAlone(Suspect suspect, Trial trial) {
        if (trial.showingOnItsOwn(suspect).isPresent() && isNoCoincidence(suspect, trial)) {
            convictWithSiblings(suspect, trial);
        } else if (suspect.symptom().isOfPairing()) {
            unexplained.add(suspect);
            sortOutTheLike(suspect);
        } else {
            trace(suspect);
        }
    }

    /** A server that loses replies all over can lose this one again by chance. */
    private boolean isNoCoincidence(Suspect suspect, Trial trial) {
        Predicate<Suspect> wouldBeTheSame =
                SameFault.asCausedBy(suspect, suspect.entry(), true).explains();
        boolean isOneOfMany = (suspect.symptom().isLoss() || suspect.symptom() == Symptom.SESSION_LOST)
                && suspects.stream()
                        .anyMatch(other -> other.isAkinTo(suspect)
                                && !other.owner().equals(suspect.owner())
                                && !wouldBeTheSame.test(other));
        return !isOneOfMany
                || IntStream.range(0, suspect.symptom().isStop() ? 1 : TRIES_AMONG_LIKE_SUSPECTS)
                        .noneMatch(again -> laboratory
                                .play(trial.script(), suspect)
                                .filter(repeat ->
                                        repeat.showingOnItsOwn(suspect).isEmpty())
                                .isPresent());
    }

    /** The same finding on other methods or tools needs no experiment of its own where a report shows them as one. */
    private void convictWithSiblings(Suspect first, Trial shown) {
        List<Suspect> siblings = suspects.stream()
                .filter(other -> !other.equals(first) && other.isSiblingOf(first))
                .toList();
        boolean isEverywhere = !shown.script().isConcurrent()
                && convictions.isEverywhere(
                        first,
                        Stream.concat(Stream.of(first), siblings.stream())
                                .map(suspect -> suspect.finding().key().place())
                                .collect(Collectors.toSet()));
        if (!diagnosis.shownBy(shown, first, isEverywhere)) {
            return;
        }
        boolean areShownAsOne = !needsEachFault && siblings.size() >= Grouping.MOST_NAMED_APART;
        for (Suspect sibling : siblings) {
            Optional<Suspect> again = shown.showingOnItsOwn(sibling)
                    .filter(any -> !sibling.symptom().isOfPairing());
            boolean isSettled = (isEverywhere || areShownAsOne || again.isPresent())
                    && (pending.remove(sibling) || unexplained.remove(sibling));
            if (isSettled && !isEverywhere && !convictions.explain(sibling)) {
                again.ifPresentOrElse(
                        found -> diagnosis.shownAmongOthers(sibling, found), () -> diagnosis.untried(sibling));
            }
        }
    }

    /** Warnings are many, even on a good server, so they share a connection. One that does not show there gets its own. */
    private void confirmTogether(List<Suspect> warnings) {
        List<Suspect> open = new ArrayList<>(warnings.stream()
                .filter(warning -> !convictions.explain(warning))
                .toList());
        List<Suspect> together = open.stream()
                .filter(warning -> warning.isReplayable() && !warning.isUnproved())
                .toList();
        playTogether(together)
                .ifPresent(trial -> together.forEach(warning -> trial.showingOnItsOwn(warning)
                        .ifPresent(again -> {
                            open.remove(warning);
                            if (!convictions.explain(warning)) {
                                diagnosis.shownAmongOthers(warning, again);
                            }
                        })));
        confirmEach(open);
    }

    /** Once one suspect has not shown alone, others like it may be chance too. One connection sorts those out. */
    private void sortOutTheLike(Suspect missed) {
        List<Suspect> alike = pending.stream()
                .filter(other -> other.isAkinTo(missed)
                        && other.isReplayable()
                        && !other.entry().role().isOfTheOpening())
                .toList();
        if (alike.size() > 1) {
            playTogether(alike)
                    .filter(trial -> trial.found().stream()
                            .noneMatch(found -> found.symptom().isStop()))
                    .ifPresent(trial -> {
                        List<Suspect> byChance = alike.stream()
                                .filter(other -> trial.reached(other.entry())
                                        && trial.showingOnItsOwn(other).isEmpty())
                                .toList();
                        pending.removeAll(byChance);
                        unexplained.addAll(byChance);
                    });
        }
    }

    private Optional<Trial> playTogether(List<Suspect> some) {
        Opening plain = laboratory.plainOpening();
        List<Script> scripts = some.stream()
                .map(suspect -> Script.alone(suspect, plain))
                .filter(Script::isRepeatable)
                .toList();
        Opening opening = some.stream()
                .filter(suspect -> suspect.entry().role().isOfTheOpening()
                        && suspect.session().isAccepted())
                .map(suspect -> suspect.session().opening())
                .filter(own -> !own.equals(plain) && own.revision() == plain.revision())
                .findFirst()
                .orElse(plain);
        return scripts.isEmpty() ? Optional.empty() : laboratory.play(Script.joined(opening, scripts), some);
    }

    private void trace(Suspect suspect) {
        if (laboratory.wasAnotherClients(suspect.session())) {
            rerun(suspect, suspect.session().check());
            return;
        }
        List<Script> scripts = widerScripts(suspect);
        boolean wasTried = !suspect.wasInCompany();
        for (Script whole : scripts) {
            // What draws a known fault is left out, or the experiment would only find that again.
            Script script = whole.without(convictions::isKnownCause);
            Optional<Trial> trial = script.steps().isEmpty() && !whole.steps().isEmpty()
                    ? Optional.empty()
                    : laboratory.play(script, suspect);
            wasTried |= trial.isPresent();
            if (trial.flatMap(played -> played.showing(suspect)).isPresent()) {
                convictTraced(suspect, inTurnIfThatShowsIt(suspect, trial.get()));
                return;
            }
            if (suspect.symptom().isOfPairing()
                    && convictions.explainBy(suspect, scripts.get(0).origins())) {
                return;
            }
        }
        if (wasTried && (suspect.isUnproved() || !suspect.followsAOneOff())) {
            diagnosis.notShownAgain(suspect);
        } else {
            diagnosis.untried(suspect);
        }
    }

    private List<Script> widerScripts(Suspect suspect) {
        if (suspect.wasInCompany()) {
            return Stream.concat(
                            Collections.nCopies(TRIES_OF_A_BURST, Script.burst(suspect)).stream(),
                            Stream.of(Script.history(suspect)))
                    .toList();
        }
        Script alone = Script.alone(suspect, laboratory.plainOpening());
        return Stream.concat(
                        Stream.of(alone.at(Script.Pace.IN_HASTE)).filter(script -> suspect.isLostAfterTheOpening()),
                        Stream.of(Script.nearby(suspect), Script.history(suspect))
                                .filter(script -> !script.isSameAs(alone)))
                .toList();
    }

    /** Where it takes other input to draw the fault, the methods that it struck may be chance. */
    private void convictTraced(Suspect suspect, Trial shown) {
        if (suspect.needsACause()) {
            diagnosis.shownBy(shown, suspect, false);
        } else {
            convictWithSiblings(suspect, shown);
        }
    }

    /**
     * The control of a race is the same requests, one at a time. A fault that strikes another of them each time is still a race.
     * A counter that outlives sessions strikes the same one from the second time on.
     */
    private Trial inTurnIfThatShowsIt(Suspect suspect, Trial together) {
        Optional<Journal.Entry> struck = Optional.empty();
        for (int tries = 0; together.script().isConcurrent() && tries < TRIES_IN_TURN; tries++) {
            Optional<Trial> inTurn = laboratory
                    .play(together.script().at(Script.Pace.IN_TURN), suspect)
                    .filter(trial -> trial.showing(suspect).isPresent());
            if (inTurn.isEmpty()) {
                break;
            }
            if (tries > 0 && inTurn.get().struck(suspect).equals(struck)) {
                return inTurn.get();
            }
            struck = inTurn.get().struck(suspect);
        }
        return together;
    }

    private void rerun(Suspect suspect, String check) {
        Checks.find(check)
                .flatMap(laboratory::rerun)
                .ifPresentOrElse(
                        found -> found.stream()
                                .filter(suspect::isRepeatedBy)
                                .findFirst()
                                .ifPresentOrElse(
                                        again -> diagnosis.shownByRerun(suspect, again, check),
                                        () -> diagnosis.notShownAgain(suspect)),
                        () -> diagnosis.untried(suspect));
    }
}
