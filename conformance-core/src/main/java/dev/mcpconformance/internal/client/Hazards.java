package dev.mcpconformance.internal.client;

import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The input that the server has lost, hung on or exited on, so that the sweep does not pay for it again and again. */
final class Hazards {
    private static final int MOST_IN_A_ROW = 2;
    private static final int PATHS_THAT_STAND_FOR_ALL = 3;
    private static final int MOST_STOPS = 24;
    private static final int MOST_STOPS_BY_TOOLS = 100;
    private static final int SMALLEST_BURST = 16;
    private static final String BURSTS = "many requests at once";

    /** The questions on which ids of one kind got no reply. */
    private record LostIds(Predicate<Id> kind, Set<Question> questions, Exchange first) {}

    private final Map<String, LostIds> lostIds = new LinkedHashMap<>();
    private final Map<String, List<Exchange>> lostInARow = new HashMap<>();
    private final Set<String> rateLimited = new HashSet<>();
    private final List<Exchange> stops = new ArrayList<>();
    private final List<Exchange> stopsByTools = new ArrayList<>();
    private boolean hasLeftATaskRunning;
    private boolean hasServedABurst;
    private boolean hasLostValidInput;

    /** Notes how one input fared. A request was served if it was answered, and other input if the server went on. */
    void note(Input input, Exchange sent, boolean served, boolean stopped) {
        if (stopped) {
            stopsLike(input).add(sent);
        }
        hasLostValidInput |= !served && input.intent() == Intent.VALID && input.patience() == Input.Patience.USUAL;
        Optional<Predicate<Id>> kind = input.trait().flatMap(Trait::idKind);
        if (served) {
            lostInARow.remove(groupOf(input));
        } else if (kind.isPresent()) {
            lostIds.computeIfAbsent(input.check(), first -> new LostIds(kind.get(), new HashSet<>(), sent))
                    .questions()
                    .add(input.question().orElseThrow());
        } else {
            lostInARow
                    .computeIfAbsent(groupOf(input), first -> new ArrayList<>())
                    .add(sent);
            List<Exchange> ofAnyTool = lostInARow.get(sent.method());
            if (ofAnyTool != null && input.subject().isPresent() && sent.isCancelled()) {
                // A tool that hangs the server backs up what other calls have shown of it.
                ofAnyTool.add(sent);
            }
        }
    }
    /** Tools that crash the server cost the other checks nothing. */
    private List<Exchange> stopsLike(Input input) {
        return input.subject().isPresent() ? stopsByTools : stops;
    }

    void noteServedTogether(int requests) {
        hasServedABurst |= requests >= SMALLEST_BURST;
    }

    boolean allowOverlap() {
        return hasServedABurst && !hasLostValidInput;
    }

    /** Notes a burst that lost a reply. */
    void noteBurst(Exchange first, boolean stopped) {
        hasLostValidInput = true;
        if (stopped) {
            lostInARow.computeIfAbsent(BURSTS, any -> new ArrayList<>()).add(first);
        }
    }

    void noteTaskLeftRunning() {
        hasLeftATaskRunning = true;
    }

    void noteLastingLimit(Question question) {
        rateLimited.add(question.label());
    }

    boolean hasLost(Input input) {
        return lostInARow.containsKey(groupOf(input));
    }

    /** What befalls one tool says nothing of the others. */
    private static String groupOf(Input input) {
        if (input.subject().isPresent()) {
            return input.question().orElseThrow().label();
        }
        if (input.intent() == Intent.INVALID) {
            return input.question().isPresent() ? "requests that no client sends" : "input that no client sends";
        }
        return input.question()
                .filter(question -> input.id().filter(Id.ABSENT::equals).isEmpty())
                .map(question -> Places.of(question.method()))
                .orElse("notifications");
    }

    /** Why this input is not sent, if it is not. */
    Optional<Halt> against(Input input) {
        if (input.isWritten()) {
            return Optional.empty();
        }
        if (hasLeftATaskRunning
                && input.question().filter(call -> call.params().has("task")).isPresent()) {
            return Optional.of(
                    Halt.notAllowed(
                            "A task did not end in time, and the server declares no tasks.cancel. It may still be running, so the kit starts no other. Declare tasks.cancel, or raise --timeout."));
        }
        int most = input.subject().isPresent() ? MOST_STOPS_BY_TOOLS : MOST_STOPS;
        if (stopsLike(input).size() >= most) {
            return Optional.of(halt(
                    "The server has hung or exited " + most + " times.",
                    stopsLike(input).get(0)));
        }
        return input.question()
                .map(Question::label)
                .filter(rateLimited::contains)
                .map(label -> Halt.notAllowed("The server keeps refusing " + label
                        + ", which it served before. If that is a rate limit, lift it for the run or raise --timeout."))
                .or(() -> against(groupOf(input)))
                .or(() -> input.id().flatMap(id -> against(id, input.question().orElseThrow())));
    }

    Optional<Halt> againstBursts() {
        return against(BURSTS);
    }

    private Optional<Halt> against(String group) {
        return Optional.ofNullable(lostInARow.get(group))
                .filter(lost -> lost.size() >= MOST_IN_A_ROW)
                .map(lost -> halt("The server hung, exited or gave no reply twice on " + group + ".", lost.get(0)));
    }

    private Optional<Halt> against(Id id, Question question) {
        return lostIds.values().stream()
                .filter(lost -> lost.kind().test(id))
                .filter(lost -> lost.questions().contains(question)
                        || lost.questions().size() >= PATHS_THAT_STAND_FOR_ALL
                        || lost.first().isOdd())
                .findFirst()
                .map(lost -> Halt.sameFault("The server gave no reply to an id of this kind: "
                        + lost.first().id().describe() + ". Fix that, and this check will run."));
    }

    private static Halt halt(String what, Exchange lost) {
        String text = what + " Fix that, and this check will run.";
        return lost.isSilenceTolerable()
                ? Halt.sameFault(text)
                : Halt.blocked(text + " If it is only slow, raise --timeout.", lost);
    }
}
