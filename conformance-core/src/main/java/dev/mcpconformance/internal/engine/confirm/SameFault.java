package dev.mcpconformance.internal.engine.confirm;

import dev.mcpconformance.internal.checks.ids.IdChecks;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Intent;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells which other suspects a fault explains.
 *
 * @param explains the suspects that show this very fault
 * @param causes the inputs that draw it, which an experiment about another suspect must leave out
 */
record SameFault(Predicate<Suspect> explains, Predicate<Journal.Entry> causes) {
    private static final int LONG_REQUEST = 4096;

    /** Those whose input shares the cause's trait, on the same method unless the fault is on every one. */
    static SameFault asCausedBy(Suspect proved, Journal.Entry cause, boolean isEverywhere) {
        Predicate<Journal.Entry> isInPlace = entry -> isEverywhere
                || (cause.place().equals(entry.place())
                        && cause.id().isValid() == entry.id().isValid());
        Predicate<Journal.Entry> causes = entry -> proved.symptom().isOfPairing()
                && isInPlace.test(entry)
                && (proved.symptom().isExtraReply() || sharesTrait(cause, entry));
        Predicate<Suspect> isCutToo = other -> proved.symptom().isChangedId()
                && !proved.finding().key().detail().isEmpty()
                && proved.finding().key().detail().equals(other.finding().key().detail())
                && isInPlace.test(other.entry());
        Predicate<Suspect> isInventedAlike = other -> proved.symptom() == Symptom.ID_INVENTED
                && proved.finding().key().detail().equals(other.finding().key().detail());
        return new SameFault(
                other -> hasSymptomOf(proved, other)
                        && (isCutToo.test(other)
                                || isInventedAlike.test(other)
                                || inputsOf(other).anyMatch(causes)),
                causes);
    }

    /** For a fault that befalls any request: all that look like it. */
    static SameFault asAnyLike(Suspect proved) {
        return of(other -> proved.symptom().isOfPairing() && (proved.isAkinTo(other) || hasSymptomOf(proved, other)));
    }

    /** All that look like it, and whatever else went wrong in the bursts of the same check. */
    static SameFault asRaceOf(Suspect proved) {
        return of(asAnyLike(proved)
                .explains()
                .or(other -> other.wasInCompany()
                        && other.needsACause()
                        && other.entry()
                                .input()
                                .check()
                                .equals(proved.entry().input().check())));
    }

    /** Those on the opening request: of the same check, or of any if a plain opening shows the fault too. */
    static SameFault onOpenings(Suspect proved, boolean isOfAny) {
        return of(other -> proved.symptom().isOfPairing()
                && hasSymptomOf(proved, other)
                && other.entry().role() == Journal.Role.OPENING
                && (isOfAny || other.owner().equals(proved.owner())));
    }

    static SameFault of(Predicate<Suspect> explains) {
        return new SameFault(explains, entry -> false);
    }

    /** An id that comes back with no trace of the one that was sent can look like any change. */
    private static boolean hasSymptomOf(Suspect proved, Suspect other) {
        Symptom symptom = proved.symptom();
        return symptom == other.symptom()
                || (symptom.isLoss() && other.symptom().isLoss())
                || (symptom == Symptom.ID_ALTERED && other.symptom().isChangedId())
                || (symptom.isChangedId() && other.symptom() == Symptom.ID_INVENTED);
    }

    private static Stream<Journal.Entry> inputsOf(Suspect suspect) {
        Stream<Journal.Entry> own = Stream.of(suspect.entry());
        return suspect.symptom().isStop()
                ? Stream.concat(own, Script.alone(suspect, suspect.session().opening()).origins().stream())
                : own;
    }

    private static boolean sharesTrait(Journal.Entry cause, Journal.Entry entry) {
        Trait trait = cause.ownTrait().orElse(null);
        if (trait != null && trait.idKind().isPresent()) {
            boolean isOfTheType =
                    entry.id().isValid() && entry.id().type().equals(cause.id().type());
            return trait.idKind().get().test(entry.id())
                    || (isOfTheType
                            && List.of(IdChecks.RANDOM, cause.input().check())
                                    .contains(entry.input().check()));
        }
        if (trait != null && trait.isLength()) {
            return entry.frame().filter(frame -> frame.size() > LONG_REQUEST).isPresent();
        }
        if (trait != null && (cause.id().isValid() || !cause.json().has("method"))) {
            return entry.input().trait().filter(trait::equals).isPresent();
        }
        return cause.json().path("method").equals(entry.json().path("method"))
                && cause.json().at("/params/name").equals(entry.json().at("/params/name"))
                && (cause.input().intent() == Intent.VALID || entry.input().intent() != Intent.VALID);
    }
}
