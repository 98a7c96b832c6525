package dev.mcpconformance.internal.engine.confirm;

import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.result.Reproduced;
import dev.mcpconformance.internal.result.Reproduction;
import dev.mcpconformance.internal.result.Reproduction.Timing;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Writes down how to see a fault again, from what was really sent when it showed. */
final class Reproductions {
    private Reproductions() {}

    /** All of a trial that the fault needs: its opening, its steps, and any fence that the evidence shows. */
    static Reproduction ofTrial(Suspect shown, Reproduced reproduced) {
        List<Journal.Entry> inEvidence = shown.shown();
        return of(
                shown,
                shown.session(),
                entry -> entry.role() == Journal.Role.STEP || inEvidence.contains(entry),
                reproduced);
    }

    /** Just the suspect's own input, after the opening of a plain session unless it needs its own. Metadata needs no session. */
    static Reproduction ofOwnInput(Suspect suspect, Session plain, Reproduced reproduced) {
        List<Reproduction.Line> documents = suspect.finding()
                .sent()
                .flatMap(sent ->
                        sent instanceof HttpRequest request && request.purpose().isOutsideMcp()
                                ? Stream.of(request)
                                : Stream.empty())
                .map(request -> new Reproduction.Line(Optional.empty(), Optional.of(request), Timing.AT_ONCE))
                .toList();
        if (!documents.isEmpty()) {
            return new Reproduction(reproduced, documents, true);
        }
        Script alone = Script.alone(suspect, plain.opening());
        List<Journal.Entry> own = Stream.concat(alone.origins().stream(), suspect.shown().stream())
                .toList();
        return of(
                suspect,
                alone.opening().equals(plain.opening())
                                && !suspect.entry().role().isOfTheOpening()
                        ? plain
                        : suspect.session(),
                own::contains,
                reproduced);
    }

    private static Reproduction of(
            Suspect suspect, Session opener, Predicate<Journal.Entry> isNeeded, Reproduced reproduced) {
        List<Journal.Entry> steps = suspect.session().journal().entries().stream()
                .filter(entry -> !entry.role().isOfTheOpening() && isNeeded.test(entry))
                .toList();
        boolean endsWithTheOpening =
                steps.isEmpty() && suspect.entry().role() == Journal.Role.OPENING && !hasOwnRequest(suspect);
        List<Reproduction.Line> lines = new ArrayList<>();
        opener.journal().stream()
                .ifPresent(get -> lines.add(new Reproduction.Line(Optional.empty(), Optional.of(get), Timing.AT_ONCE)));
        opener.journal().entries().stream()
                .filter(entry -> entry.role().isOfTheOpening()
                        && !(endsWithTheOpening && entry.role().compareTo(Journal.Role.OPENING) > 0))
                .forEach(entry -> lines.add(new Reproduction.Line(entry.frame(), entry.request(), Timing.AT_ONCE)));
        for (int at = 0; at < steps.size(); at++) {
            Journal.Entry entry = steps.get(at);
            Timing timing = at > 0
                            && steps.get(at - 1).wasAwaited()
                            && steps.get(at - 1).isRequest()
                    ? Timing.AFTER_THE_REPLY
                    : entry.wasAwaited() || !entry.isRequest() || entry.role() == Journal.Role.FENCE
                            ? Timing.AT_ONCE
                            : Timing.WITH_OTHERS;
            // A call that waits for an answer must not hold up the script.
            boolean isAnswered = entry.followUps().stream().anyMatch(next -> !next.isRequest());
            lines.add(new Reproduction.Line(
                    entry.frame(),
                    entry.request(),
                    entry.input().delivery() == Delivery.FRAGMENTS
                            ? Timing.IN_PIECES
                            : isAnswered ? Timing.WITH_OTHERS : timing));
            entry.followUps().stream()
                    .filter(next -> !hasWhatTheServerIssued(next) || isInEvidence(next, suspect))
                    .forEach(next ->
                            lines.add(new Reproduction.Line(next.frame(), next.request(), Timing.AFTER_THE_REPLY)));
        }
        ownRequests(suspect)
                .forEach(request ->
                        lines.add(new Reproduction.Line(Optional.empty(), Optional.of(request), Timing.AT_ONCE)));
        boolean isOfOneClient = suspect.finding()
                .sent()
                .allMatch(sent -> !(sent instanceof Frame)
                        || suspect.session().journal().find(sent).isPresent());
        return new Reproduction(
                reproduced,
                List.copyOf(lines),
                isOfOneClient && steps.stream().allMatch(step -> isPlayable(step, suspect)));
    }

    /** A shell cannot repeat a task's id or a state, nor the order in which a check has held and answered questions. */
    private static boolean isPlayable(Journal.Entry step, Suspect suspect) {
        boolean restsOnSteering = Checks.steersCalls(step.input().check())
                && (suspect.kind() != Suspect.Kind.BY_A_RULE
                        || suspect.symptom().isOfPairing());
        return !restsOnSteering
                && step.followUps().stream()
                        .noneMatch(next -> hasWhatTheServerIssued(next) && isInEvidence(next, suspect));
    }

    private static boolean hasWhatTheServerIssued(Journal.Entry followUp) {
        return followUp.json().path("params").has("taskId")
                || followUp.json().path("params").has("requestState");
    }

    private static boolean isInEvidence(Journal.Entry followUp, Suspect suspect) {
        return suspect.finding().sent().anyMatch(followUp.frame().orElseThrow()::equals);
    }

    private static boolean hasOwnRequest(Suspect suspect) {
        return ownRequests(suspect).findAny().isPresent();
    }

    /** The GET that a client makes of its own accord, where the evidence shows it. */
    private static Stream<HttpRequest> ownRequests(Suspect suspect) {
        return suspect.finding()
                .sent()
                .flatMap(sent -> sent instanceof HttpRequest request ? Stream.of(request) : Stream.empty())
                .filter(request -> request.purpose() == HttpRequest.Purpose.LISTEN && !request.isOnTrial());
    }
}
