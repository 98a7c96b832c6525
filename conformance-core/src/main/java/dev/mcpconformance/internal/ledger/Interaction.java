package dev.mcpconformance.internal.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.spec.ClientMethod;
import dev.mcpconformance.internal.wire.TaskState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A request and all that continues it: what the server asks meanwhile, its later rounds, and its task. */
public final class Interaction {
    public static final int MOST_ROUNDS = 32;
    public static final int MOST_ELICITATIONS = 64;

    private static final int MOST_AFTER_A_REFUSAL = 3;
    private static final int KEPT = 8;
    private static final int MOST_KINDS = 1000;

    private final Exchange first;
    private final List<InputRequest> requests = new ArrayList<>();
    private final Map<Integer, Integer> timesAsked = new HashMap<>();
    private final Set<Integer> refused = new HashSet<>();
    private final Set<String> keysOfTheTask = new HashSet<>();
    private Exchange last;
    private @Nullable TaskState task;
    private @Nullable Exchange starter;

    private int rounds;
    private int elicitations;
    private int samplings;
    private int unanswered;
    private int askedAfterARefusal;
    private boolean wasAccepted;

    Interaction(Exchange first) {
        this.first = first;
        this.last = first;
    }

    public Exchange first() {
        return first;
    }

    /** The request whose reply is the outcome so far: the latest round, the first tasks/result, or in 2026-07-28 the latest poll. */
    public Exchange last() {
        return last;
    }

    /** The first few things that the server has asked. */
    public List<InputRequest> requests() {
        return List.copyOf(requests);
    }

    public boolean hasAsked(Predicate<InputRequest> what) {
        return requests.stream().anyMatch(what);
    }

    /** With this time. */
    public int timesAsked(InputRequest request) {
        return timesAsked.getOrDefault(request.fingerprint(), 1);
    }

    /** How many of its results have asked for input. */
    public int rounds() {
        return rounds;
    }

    public int samplings() {
        return samplings;
    }

    /** As it was when it started. */
    public Optional<TaskState> task() {
        return Optional.ofNullable(task);
    }

    /** Whether there was more to it than one request and its reply, so that no burst can repeat it. */
    public boolean isInteractive() {
        return rounds > 0 || elicitations > 0 || samplings > 0 || task != null;
    }

    /** Whether a request of the server's own has no answer yet. */
    public boolean isWaitingForTheClient() {
        return unanswered > 0;
    }

    /** Whether the client has declined or cancelled an elicitation. */
    public boolean wasRefused() {
        return !refused.isEmpty();
    }

    public boolean wasAccepted() {
        return wasAccepted;
    }

    public boolean ignoresRefusals() {
        return askedAfterARefusal >= MOST_AFTER_A_REFUSAL;
    }

    /** Whether the server has shown that no answer will end it. */
    public boolean isEndless() {
        return ignoresRefusals() || rounds > MOST_ROUNDS || elicitations > MOST_ELICITATIONS;
    }

    void noteAsked(InputRequest request) {
        if (requests.size() < KEPT) {
            requests.add(request);
        }
        if (timesAsked.size() < MOST_KINDS) {
            timesAsked.merge(request.fingerprint(), 1, Integer::sum);
        }

        elicitations += request.is(ClientMethod.ELICITATION) ? 1 : 0;
        samplings += request.is(ClientMethod.SAMPLING) ? 1 : 0;
        unanswered += request.key().isEmpty() ? 1 : 0;
        askedAfterARefusal += refused.contains(request.fingerprint()) ? 1 : 0;
    }

    /** The result is a missing node for an error. */
    void noteAnswered(InputRequest request, JsonNode result) {
        unanswered -= request.key().isEmpty() ? 1 : 0;
        String action =
                request.is(ClientMethod.ELICITATION) ? result.path("action").asText() : "";
        wasAccepted |= action.equals("accept");
        if ((action.equals("decline") || action.equals("cancel")) && refused.size() < MOST_KINDS) {
            refused.add(request.fingerprint());
        }
    }

    void noteRound() {
        rounds++;
    }

    void noteTask(Exchange call, TaskState started) {
        starter = call;
        task = started;
    }

    /** The request whose reply started its task. */
    Optional<Exchange> starter() {
        return Optional.ofNullable(starter);
    }

    /** Each poll repeats what the task asks until that is answered. */
    boolean isNewKey(String key) {
        return keysOfTheTask.size() < MOST_KINDS && keysOfTheTask.add(key);
    }

    void continueWith(Exchange next) {
        if (task == null
                || next.pollsForItsOutcome()
                || (last == starter && next.method().equals("tasks/result"))) {
            last = next;
        }
    }
}
