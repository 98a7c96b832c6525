package dev.mcpconformance.internal.engine.confirm;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.checks.ids.IdChecks;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * What experiments have shown to draw a fault.
 *
 * @param checks those that may report it, the best first. If none is selected, whoever found the suspect does
 * @param finding the fault, in words that claim no more than was shown
 */
record Cause(List<String> checks, Finding finding, SameFault same) {
    /** A script with more steps than this has no one cause. */
    static final int MOST_TO_BLAME = 3;

    /** Whether a request happens to be open when the server exits is chance, so it does not choose the rule. */
    private static final String EXIT_BETWEEN_REQUESTS = "lifecycle.keeps-running";

    private static final String END_OF_THE_OPENING = "notification.initialized";

    /**
     * The smallest script that shows the suspect.
     *
     * @param isInControlToo whether the same without the suspected trait shows it
     * @param isByLuck whether shorter scripts show it only now and then, or whatever they hold
     */
    record Shown(Suspect suspect, Trial trial, boolean isInControlToo, boolean isEverywhere, boolean isByLuck) {
        Suspect again() {
            return trial.showingOnItsOwn(suspect)
                    .or(() -> trial.showing(suspect))
                    .orElseThrow();
        }
    }

    static Cause of(Shown shown) {
        Suspect suspect = shown.suspect();
        Finding finding = shown.again().finding();
        if (shown.trial().script().pace() == Script.Pace.IN_HASTE) {
            return new Cause(
                    List.of(END_OF_THE_OPENING),
                    Wording.ofHaste(finding).at(""),
                    SameFault.of(Suspect::isLostAfterTheOpening));
        }
        List<Journal.Entry> steps = shown.trial().steps();
        Optional<Journal.Entry> unusual =
                steps.stream().filter(entry -> entry.ownTrait().isPresent()).reduce((earlier, later) -> later);
        boolean hasOneCause = steps.size() <= MOST_TO_BLAME && !shown.isByLuck();
        boolean isConcurrent = shown.trial().script().isConcurrent();
        if (isConcurrent
                && suspect.symptom().isOfPairing()
                && !(hasOneCause && unusual.isPresent() && suspect.symptom().isStop())) {
            return race(suspect, Wording.ofRace(finding, steps.size(), suspect.entry()));
        }
        if (suspect.symptom() == Symptom.ID_REFUSED && steps.size() > 1) {
            // The id is served by itself, and refused after another.
            return new Cause(List.of(IdChecks.OUT_OF_ORDER), finding.at(""), SameFault.asAnyLike(suspect));
        }
        if (!suspect.needsACause()) {
            return new Cause(List.of(), isConcurrent ? finding.at("") : finding, sameAs(shown, suspect.entry()));
        }
        if (!hasOneCause) {
            return unknown(
                    suspect,
                    Wording.ofCount(finding, shown.isByLuck() ? OptionalInt.empty() : OptionalInt.of(steps.size())));
        }
        return unusual.or(() -> steps.stream()
                        .filter(step -> !finding.symptom().isLoss()
                                && step == shown.again().entry())
                        .findFirst())
                .or(() -> steps.stream().findFirst())
                .or(() -> shown.trial().session().journal().entries().stream()
                        .filter(entry -> entry.role() == Journal.Role.EARLY_REQUEST)
                        .findFirst())
                .map(cause -> finding.symptom().isLoss() ? ofLoss(shown, cause) : ofWrongReply(shown, cause))
                .orElseGet(() -> ofOpening(shown));
    }

    /** Which burst meets a race first is chance, so one check reports it for all whose requests are plain. */
    static Cause race(Suspect suspect, Finding finding) {
        String sender = suspect.entry().input().check();
        List<String> plain = Checks.ALL.stream()
                .filter(Check::reportsRaces)
                .map(check -> check.info().id())
                .toList();
        return new Cause(
                plain.contains(sender) || !suspect.wasInCompany() ? plain : List.of(sender),
                finding.at(""),
                suspect.needsACause() ? SameFault.asRaceOf(suspect) : SameFault.asAnyLike(suspect));
    }

    /** No one input draws it. */
    static Cause unknown(Suspect suspect, Finding finding) {
        return new Cause(List.of(), finding.at(""), SameFault.asAnyLike(suspect));
    }

    /** The suspect's own input, as {@code shown} has it. */
    static Cause ownInput(Suspect suspect, Suspect shown) {
        boolean isLoss = suspect.needsACause() && suspect.symptom().isLoss();
        return new Cause(
                suspect.owners(),
                isLoss ? named(Wording.ofOwnLoss(shown.finding(), shown.entry()), shown.entry()) : shown.finding(),
                SameFault.asCausedBy(suspect, suspect.entry(), false));
    }

    /** A loss with nothing but one call of a tool to account for it, among the inputs since the server last answered. */
    static Optional<Cause> ofLoneCall(Suspect lost, List<Journal.Entry> inputs) {
        List<Journal.Entry> steps = inputs.stream()
                .filter(input -> input.role() == Journal.Role.STEP)
                .toList();
        if (!lost.needsACause()
                || !(lost.symptom().isLoss() || lost.lostCall().isPresent())
                || lost.wasInCompany()
                || steps.size() != 1
                || steps.get(0).input().subject().isEmpty()) {
            return Optional.empty();
        }
        Journal.Entry call = steps.get(0);
        Finding worded = isOwnLoss(lost, call)
                ? Wording.ofOwnLoss(lost.finding(), call)
                : Wording.after(call, lost.finding(), lost.session().transport());
        return Optional.of(new Cause(
                List.of(call.input().check()),
                named(worded.at(call.place()), call),
                SameFault.asCausedBy(lost, call, false)));
    }

    private static boolean isOwnLoss(Suspect lost, Journal.Entry cause) {
        return lost.entry() == cause
                && cause.isRequest()
                && (!cause.wasAnswered() || lost.symptom() == Symptom.HANG || lost.symptom() == Symptom.LATE_REPLY);
    }

    private static Cause ofOpening(Shown shown) {
        Suspect again = shown.again();
        if (again.entry().role().isOfTheOpening()
                && !(again.symptom().isStop() && again.entry().role() == Journal.Role.INITIALIZED)) {
            return new Cause(
                    shown.suspect().owners(),
                    again.finding(),
                    sameAs(shown, shown.suspect().entry()));
        }
        Finding worded = again.symptom().isLoss() ? Wording.rightAfterTheOpening(again.finding()) : again.finding();
        return new Cause(ifExit(again).toList(), worded.at(""), SameFault.asAnyLike(shown.suspect()));
    }

    private static Stream<String> ifExit(Suspect stop) {
        return Stream.of(EXIT_BETWEEN_REQUESTS).filter(rule -> stop.symptom() == Symptom.EXIT);
    }

    private static Cause ofWrongReply(Shown shown, Journal.Entry cause) {
        Suspect again = shown.again();
        return again.entry() == cause
                ? new Cause(again.owners(), Wording.ofChangedId(again.finding(), cause), sameAs(shown, cause))
                : new Cause(List.of(cause.input().check()), again.finding().at(cause.place()), sameAs(shown, cause));
    }

    private static Cause ofLoss(Shown shown, Journal.Entry cause) {
        Suspect suspect = shown.suspect();
        Suspect again = shown.again();
        if (shown.isInControlToo()) {
            return new Cause(
                    List.of(),
                    again.finding(),
                    SameFault.of(other ->
                            other.isAkinTo(suspect) && other.entry().place().equals(cause.place())));
        }
        boolean isOwnLoss = isOwnLoss(again, cause);
        Finding worded = isOwnLoss
                ? Wording.ofOwnLoss(again.finding(), cause)
                : Wording.after(cause, again.finding(), shown.trial().session().transport());
        // A fault that outlasts the reply to its cause strikes whatever comes next.
        boolean strikesOthers = !isOwnLoss && cause.isRequest() && cause.wasAnswered();
        return new Cause(
                Stream.concat(Stream.of(cause.input().check()), ifExit(again).filter(rule -> !isOwnLoss))
                        .toList(),
                named(worded.at(cause.place()), cause),
                strikesOthers ? SameFault.asAnyLike(suspect) : sameAs(shown, cause));
    }

    /** A fault of a call is that of the tool or the entry that it tries. */
    private static Finding named(Finding finding, Journal.Entry cause) {
        return cause.input().subject().map(finding::about).orElse(finding);
    }

    private static SameFault sameAs(Shown shown, Journal.Entry cause) {
        if (cause.role() != Journal.Role.OPENING) {
            return SameFault.asCausedBy(shown.suspect(), cause, shown.isEverywhere());
        }
        return SameFault.onOpenings(shown.suspect(), shown.isInControlToo());
    }
}
