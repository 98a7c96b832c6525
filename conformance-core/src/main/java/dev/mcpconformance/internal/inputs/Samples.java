package dev.mcpconformance.internal.inputs;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How the server answers each plain question that it has been asked in one revision. */
public final class Samples {
    private final Question basic;
    private final Map<Question, Sample> known = new LinkedHashMap<>();
    private final Set<Question> asked = new HashSet<>();
    private final Map<String, InteractiveCall> interactive = new LinkedHashMap<>();
    private @Nullable Sample fence;

    public Samples(Revision revision) {
        this.basic = Question.of(revision.era() == Era.HANDSHAKE ? "ping" : "server/discover");
    }

    /** The least that a client can ask. */
    public Question basic() {
        return basic;
    }

    /** A success takes the place of a refusal, and a quicker answer that of a slow one. */
    public void learn(Question question, Exchange exchange) {
        if (question.params().has("cursor") || !question.isRepeatable()) {
            return;
        }
        asked.add(question);
        boolean isBetter = of(question)
                .map(earlier -> earlier.isSuccess() == exchange.isSuccess()
                        ? earlier.isSlow() && exchange.latency().compareTo(earlier.latency()) < 0
                        : exchange.isSuccess())
                .orElse(true);
        if (isBetter) {
            Sample.of(question, exchange).ifPresent(this::keep);
        }
    }

    /** One call is kept for each tool, prompt and resource: the first that succeeded, or else the first. */
    public void learn(InteractiveCall call) {
        interactive.merge(
                call.question().method() + " " + call.subject(),
                call,
                (first, next) -> next.succeeds() && !first.succeeds() ? next : first);
    }

    public List<InteractiveCall> interactiveCalls() {
        return List.copyOf(interactive.values());
    }

    /** For an answer that may have changed. */
    public void forget(Question question) {
        known.remove(question);
    }

    private void keep(Sample sample) {
        known.put(sample.question(), sample);
        boolean mayBeAFence =
                sample.question().equals(basic) || sample.question().method().endsWith("/list");
        if (mayBeAFence && (fence == null || rank(sample) < rank(fence))) {
            fence = sample;
        }
    }

    private int rank(Sample sample) {
        return (sample.isCheap() ? 0 : 8)
                + (sample.isSuccess() ? 0 : 4)
                + (sample.isSmall() ? 0 : 2)
                + (sample.question().equals(basic) ? 0 : 1);
    }

    public Optional<Sample> of(Question question) {
        return Optional.ofNullable(known.get(question));
    }

    /** One cheap question for each list and each tool that has succeeded. */
    public List<Question> served() {
        Map<String, Question> byLabel = new LinkedHashMap<>();
        known.values().stream()
                .filter(sample -> sample.isSuccess() && sample.isCheap())
                .map(Sample::question)
                .filter(question -> question.isToolCall() || question.method().endsWith("/list"))
                .forEach(question -> byLabel.putIfAbsent(question.label(), question));
        return List.copyOf(byLabel.values());
    }

    public boolean wasAsked(Question question) {
        return asked.contains(question);
    }

    /** Servers that ignore {@code ping} exist, so a fence is whatever this one is known to answer. */
    public Question fence() {
        return fence == null ? basic : fence.question();
    }

    /** The known question that a limit on this one would hit too: itself, another of its method, or the fence. */
    public Optional<Sample> controlFor(Optional<Question> question) {
        return question.flatMap(this::of)
                .or(() -> known.values().stream()
                        .filter(sample -> sample.isSuccess() && sample.isCheap())
                        .filter(sample -> question.filter(other ->
                                        other.method().equals(sample.question().method()))
                                .isPresent())
                        .findFirst())
                .or(() -> of(fence()));
    }
}
