package dev.mcpconformance.internal.engine.confirm;

import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Reproduced;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Intent;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Has a suspect reported, once it is known what showed it again. A script that did is shrunk first, and held against a control. */
public final class Diagnosis {
    private final Laboratory laboratory;
    private final Convictions convictions;
    private final Session plain;
    private final int shrinks;
    private final Consumer<Session> count;

    /** {@code count} is told of each session that a verdict rests on. */
    public Diagnosis(
            Laboratory laboratory, Convictions convictions, Session plain, int shrinks, Consumer<Session> count) {
        this.laboratory = laboratory;
        this.convictions = convictions;
        this.plain = plain;
        this.shrinks = shrinks;
        this.count = count;
    }

    /** Returns false if the control shows that the fault was wrongly inferred. */
    boolean shownBy(Trial trial, Suspect suspect, boolean isEverywhere) {
        Shrinker shrinker = new Shrinker(laboratory.limitedTo(shrinks), suspect, trial);
        shrinker.dropSteps();
        boolean isByLuck = isByLuck(shrinker.smallest(), trial, suspect);
        if (isByLuck) {
            shrinker = new Shrinker(laboratory.limitedTo(0), suspect, trial);
        }
        shrinker.dropArguments();
        boolean isInControlToo = controlOf(suspect, shrinker.smallest().script())
                .flatMap(control -> laboratory.play(control, suspect))
                .filter(control -> control.found().stream()
                        .anyMatch(found -> suspect.isRepeatedBy(found)
                                || (suspect.symptom().isChangedId()
                                        && found.symptom().isChangedId())))
                .isPresent();
        if (isInControlToo && suspect.finding().inferred()) {
            return false;
        }
        shrinker.simplifyOpening(ownOpening(suspect));
        if (!isInControlToo) {
            shrinker.dropMembers();
        }
        Trial smallest = shrinker.smallest();
        Cause.Shown shown = new Cause.Shown(suspect, smallest, isInControlToo, isEverywhere, isByLuck);
        Cause cause = Cause.of(shown);
        Finding finding = shrinker.annotate(isEverywhere ? cause.finding().at("") : cause.finding());
        CheckInfo reporter = convictions.add(
                suspect,
                new Cause(cause.checks(), finding, cause.same()),
                Reproductions.ofTrial(shown.again(), howOften(smallest, suspect)));
        convictions.noteBrokenIn(smallest, reporter);
        count.accept(smallest.session());
        return true;
    }

    /** A counter that outlives sessions sooner or later strikes any short script, which would then get the blame. */
    private boolean isByLuck(Trial smallest, Trial whole, Suspect suspect) {
        return whole.script().steps().size() > Cause.MOST_TO_BLAME
                && smallest.steps().size() < whole.script().steps().size()
                && !smallest.script().isConcurrent()
                && (strikesElsewhere(smallest, suspect) || showsWithAnyRequests(smallest, suspect));
    }

    /** The control of a short script is as many plain requests, which keep in step with a counter just as well. */
    private boolean showsWithAnyRequests(Trial trial, Suspect suspect) {
        Script script = trial.script();
        return suspect.symptom().isLoss()
                && !trial.steps().isEmpty()
                && trial.steps().size() <= Cause.MOST_TO_BLAME
                && laboratory
                        .play(script.withEachStepAs(laboratory.plainRequest()), suspect)
                        .flatMap(control -> control.showing(suspect))
                        .isPresent();
    }

    /** Whether a repeat misses the step that this trial showed the fault on. */
    private boolean strikesElsewhere(Trial trial, Suspect suspect) {
        return laboratory
                .play(trial.script(), suspect)
                .filter(repeat -> repeat.showing(suspect).isEmpty()
                        || !repeat.struck(suspect).equals(trial.struck(suspect)))
                .isPresent();
    }

    /** The script without the suspected trait. A changed id needs none beyond the opening, since the sweep has sent plain ids too, and for a generated call shrinking has tried it. */
    private Optional<Script> controlOf(Suspect suspect, Script script) {
        if (script.steps().isEmpty() && suspect.symptom().isChangedId()) {
            return Optional.of(script.openedBy(plain.opening().withId(plain.nextId())));
        }
        boolean needsOne = suspect.finding().inferred()
                || (suspect.needsACause() && suspect.symptom().isLoss());
        return script.steps().stream()
                .filter(step -> needsOne && script.steps().size() == 1)
                .filter(step -> step.input().trait().isPresent()
                        && step.input().variation().isEmpty()
                        && step.input().intent() == Intent.VALID
                        && step.origin().id().isValid())
                .flatMap(step -> step.input().plain().map(control -> new Script.Step(step.origin(), control)).stream())
                .findFirst()
                .map(step -> script.with(List.of(step)));
    }

    /** Shrinking ends on a script that showed the fault once. For a race or a long script, that may have been luck. */
    private Reproduced howOften(Trial smallest, Suspect suspect) {
        boolean wasLuck = (smallest.script().isConcurrent() || smallest.steps().size() > Cause.MOST_TO_BLAME)
                && laboratory
                        .play(smallest.script(), suspect)
                        .filter(repeat -> repeat.showing(suspect).isEmpty())
                        .isPresent();
        return wasLuck ? Reproduced.SOMETIMES : Reproduced.ALWAYS;
    }

    /** What the suspect's own check needs of an opening that it shared with others. */
    private static Optional<UnaryOperator<Opening>> ownOpening(Suspect suspect) {
        return Checks.find(suspect.owner()).stream()
                .flatMap(check -> check.steps().stream())
                .filter(step ->
                        step.need() == Need.OPENING && suspect.entry().role().isOfTheOpening())
                .findFirst()
                .map(step -> suspect.symptom().isOfPairing()
                        ? opening -> step.opening()
                                .apply(opening)
                                .withId(suspect.session().opening().id())
                        : step.opening());
    }

    /** It showed on a connection that it shared with other suspects. */
    void shownAmongOthers(Suspect suspect, Suspect again) {
        convictions.add(
                suspect, Cause.ownInput(suspect, again), Reproductions.ofOwnInput(again, plain, Reproduced.ALWAYS));
    }

    /** It showed again when the check with this id ran alone. */
    void shownByRerun(Suspect suspect, Suspect again, String check) {
        Finding finding = Cause.ownInput(suspect, again).finding().at("");
        convictions.add(
                suspect,
                new Cause(suspect.needsACause() ? List.of(check) : List.of(), finding, SameFault.asAnyLike(suspect)),
                Reproductions.ofOwnInput(again, again.session(), Reproduced.ALWAYS));
    }

    /** What is plain on the wire stands, and its cause claims only what was seen. */
    void notShownAgain(Suspect suspect) {
        if (!suspect.isUnproved()) {
            Finding finding = suspect.needsACause() && suspect.symptom() != Symptom.SESSION_LOST
                    ? Wording.ofChance(suspect.finding())
                    : unpinned(suspect);
            convictions.add(
                    suspect,
                    suspect.wasInCompany() ? Cause.race(suspect, finding) : Cause.unknown(suspect, finding),
                    Reproductions.ofOwnInput(suspect, plain, Reproduced.SOMETIMES));
        }
    }

    /** No experiment was made. A lost reply is then pinned on no input, unless it is only advice, or a call was alone with it. */
    void untried(Suspect suspect) {
        Symptom symptom = suspect.symptom();
        boolean isPlainlyItsOwn = !suspect.wasInCompany()
                && (symptom.isChangedId()
                        || symptom == Symptom.ID_INVENTED
                        || symptom == Symptom.NOTIFICATION_ANSWERED);
        Cause cause = Cause.ofLoneCall(
                        suspect, Script.alone(suspect, plain.opening()).origins())
                .orElseGet(() -> !suspect.needsACause() || suspect.finding().advice() || isPlainlyItsOwn
                        ? Cause.ownInput(suspect, suspect)
                        : Cause.unknown(suspect, unpinned(suspect)));
        convictions.add(suspect, cause, Reproductions.ofOwnInput(suspect, plain, Reproduced.NOT_TRIED));
    }

    private Finding unpinned(Suspect suspect) {
        return switch (suspect.symptom()) {
            // A server may end a session, and nothing shows that this one went on.
            case SESSION_LOST -> suspect.finding().asWarning();
            case HANG, EXIT ->
                Wording.untraced(
                        suspect.finding(),
                        Script.alone(suspect, plain.opening()).origins());
            default -> suspect.finding();
        };
    }
}
