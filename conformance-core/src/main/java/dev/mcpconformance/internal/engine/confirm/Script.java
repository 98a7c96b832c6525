package dev.mcpconformance.internal.engine.confirm;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.checks.Checks;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What to send on a fresh connection: an opening, and steps that were cut from a journal. It holds only legal traffic, so no id
 * is used twice.
 */
record Script(Opening opening, List<Step> steps, Pace pace) {
    private static final int NEARBY = 8;
    private static final int LONGEST = 400;

    enum Pace {
        /** What went out together does so again. */
        AS_SENT,
        /** Each request is waited for. */
        IN_TURN,
        /** As sent, and with no pause after the opening. */
        IN_HASTE
    }

    /** An entry of a journal, and what is sent for it, which may be a part of it. */
    record Step(Journal.Entry origin, Input input) {
        static Step of(Journal.Entry entry) {
            return new Step(entry, entry.frame().map(entry.input()::sentAs).orElse(entry.input()));
        }
    }

    /** The suspect's own input. For a server that stopped, that is all since its last reply. */
    static Script alone(Suspect suspect, Opening plain) {
        List<Journal.Entry> own =
                suspect.symptom().isStop() && suspect.needsACause() ? sinceTheLastReply(suspect) : suspect.shown();
        boolean isOfTheOpening = own.stream()
                        .anyMatch(entry -> entry.role().isOfTheOpening() && entry.role() != Journal.Role.INITIALIZED)
                || suspect.entry().role().isOfTheOpening();
        boolean hasNoOwn = own.isEmpty() || suspect.kind() == Suspect.Kind.BY_AN_EXPECTATION;
        return of(
                isOfTheOpening ? suspect.session().opening() : plain,
                hasNoOwn ? List.of(suspect.entry()) : own,
                suspect.session());
    }

    private static List<Journal.Entry> sinceTheLastReply(Suspect suspect) {
        List<Journal.Entry> all = suspect.session().journal().entries();
        Predicate<Journal.Entry> isInput = entry -> entry.role() != Journal.Role.FENCE;
        int from = all.indexOf(suspect.entry());
        while (from > 0
                && (!isInput.test(all.get(from))
                        || !(all.get(from - 1).isRequest() && all.get(from - 1).wasAnswered()))) {
            from--;
        }
        return all.subList(from, all.size()).stream().filter(isInput).toList();
    }

    /** With what was sent just before it, on a connection that opens as its own did. */
    static Script nearby(Suspect suspect) {
        return withHistory(suspect, NEARBY);
    }

    /** With all that was sent before it, one request at a time. */
    static Script history(Suspect suspect) {
        return withHistory(suspect, LONGEST).at(Pace.IN_TURN);
    }

    /** The earlier requests that got no reply are left out, since they show faults of their own, and so are those that cannot or may not be repeated. */
    private static Script withHistory(Suspect suspect, int most) {
        List<Journal.Entry> steps = upTo(suspect).stream()
                .filter(entry -> entry == suspect.entry()
                        || (entry.role() == Journal.Role.STEP
                                && entry.input().intent() != Intent.UNJUDGED
                                && entry.input().isRepeatable()
                                && !Checks.steersCalls(entry.input().check())
                                && (entry.wasAnswered() || !entry.isRequest())))
                .toList();
        return of(
                suspect.session().opening(),
                steps.subList(Math.max(0, steps.size() - most), steps.size()),
                suspect.session());
    }

    /** With all that was in flight beside it. */
    static Script burst(Suspect suspect) {
        List<Journal.Entry> all = suspect.session().journal().entries();
        Predicate<Journal.Entry> isOfIt = entry -> entry.role() == Journal.Role.STEP
                && !entry.wasAwaited()
                && entry.input().check().equals(suspect.entry().input().check());
        int from = all.indexOf(suspect.entry());
        int to = from;
        while (from > 0 && isOfIt.test(all.get(from - 1))) {
            from--;
        }
        while (to < all.size() && isOfIt.test(all.get(to))) {
            to++;
        }
        // A server that stopped did so on anything up to the last that it was sent.
        List<Journal.Entry> burst = all.subList(from, suspect.symptom().isStop() ? all.size() : to).stream()
                .filter(entry -> entry.role() == Journal.Role.STEP)
                .toList();
        return of(suspect.session().opening(), burst, suspect.session());
    }

    private static List<Journal.Entry> upTo(Suspect suspect) {
        List<Journal.Entry> all = suspect.session().journal().entries();
        return all.subList(0, all.indexOf(suspect.entry()) + 1);
    }

    private static Script of(Opening opening, List<Journal.Entry> entries, Session session) {
        Set<Journal.Entry> needed = new LinkedHashSet<>();
        for (Journal.Entry entry : entries) {
            addWithReferences(entry, session.journal().entries(), needed);
        }
        List<Step> steps = needed.stream()
                .filter(entry -> !entry.role().isOfTheOpening())
                .map(Step::of)
                .toList();
        return new Script(opening, steps, Pace.AS_SENT).withEachIdOnce();
    }

    private static void addWithReferences(Journal.Entry entry, List<Journal.Entry> journal, Set<Journal.Entry> needed) {
        if (!needed.contains(entry)) {
            if (refersBack(entry)) {
                journal.subList(0, journal.indexOf(entry)).stream()
                        .filter(earlier -> refersTo(entry, earlier))
                        .reduce((earlier, later) -> later)
                        .filter(referred -> needed.size() < LONGEST)
                        .ifPresent(referred -> addWithReferences(referred, journal, needed));
            }
            needed.add(entry);
        }
    }

    /** A cancellation names a request, and a page has the cursor that the page before it gave. */
    private static boolean refersBack(Journal.Entry entry) {
        JsonNode params = entry.json().path("params");
        return entry.input().intent() == Intent.VALID && (params.has("requestId") || params.has("cursor"));
    }

    private static boolean refersTo(Journal.Entry entry, Journal.Entry earlier) {
        JsonNode params = entry.json().path("params");
        return params.has("cursor")
                ? earlier.json().path("method").equals(entry.json().path("method"))
                        && earlier.role() == Journal.Role.STEP
                : earlier.id().equals(Id.from(params.path("requestId")));
    }

    /** The steps of all, with each id once. */
    static Script joined(Opening opening, List<Script> scripts) {
        Set<Journal.Entry> seen = new HashSet<>();
        return new Script(
                        opening,
                        scripts.stream()
                                .flatMap(script -> script.steps.stream())
                                .filter(step -> seen.add(step.origin()))
                                .toList(),
                        Pace.AS_SENT)
                .withEachIdOnce();
    }

    /** Of the steps that share an id, the last stays. */
    private Script withEachIdOnce() {
        Set<Id> ids = new HashSet<>();
        Deque<Step> kept = new ArrayDeque<>();
        for (int at = steps.size() - 1; at >= 0; at--) {
            Id id = steps.get(at).origin().id();
            if (!id.isValid() || ids.add(id)) {
                kept.addFirst(steps.get(at));
            }
        }
        return with(List.copyOf(kept));
    }

    /** Whether each step that refers to another comes after that one. */
    boolean isWhole() {
        return IntStream.range(0, steps.size())
                .allMatch(at -> !refersBack(steps.get(at).origin())
                        || steps.subList(0, at).stream()
                                .anyMatch(earlier -> refersTo(steps.get(at).origin(), earlier.origin())));
    }

    boolean isRepeatable() {
        return steps.stream().allMatch(step -> step.input().isRepeatable());
    }

    Script with(List<Step> others) {
        return new Script(opening, others, pace);
    }

    Script withEachStepAs(Input input) {
        return with(steps.stream().map(step -> new Step(step.origin(), input)).toList());
    }

    Script without(Predicate<Journal.Entry> dropped) {
        return with(steps.stream().filter(step -> !dropped.test(step.origin())).toList());
    }

    Script openedBy(Opening other) {
        return new Script(other, steps, pace);
    }

    Script at(Pace other) {
        return new Script(opening, steps, other);
    }

    /** Whether both send the same. */
    boolean isSameAs(Script other) {
        return opening.equals(other.opening) && origins().equals(other.origins());
    }

    List<Journal.Entry> origins() {
        return steps.stream().map(Step::origin).toList();
    }

    /** Whether several of its requests are in flight at once. */
    boolean isConcurrent() {
        return pace != Pace.IN_TURN
                && steps.size() > 1
                && steps.stream()
                        .anyMatch(step ->
                                !step.origin().wasAwaited() && step.origin().role() == Journal.Role.STEP);
    }
}
