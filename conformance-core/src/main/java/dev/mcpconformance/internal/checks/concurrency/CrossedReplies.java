package dev.mcpconformance.internal.checks.concurrency;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Message;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds a reply that has the right id and another request's answer. */
final class CrossedReplies {
    /** A tool that tosses a coin gives the expected answer this many times, twice over, once in 16 million runs. */
    private static final int CONFIRMATIONS = 12;

    private static final int MOST_SUSPECTS = 3;
    private static final Map<String, String> SIGNATURES = Map.of(
            "tools/list", "tools",
            "prompts/list", "prompts",
            "resources/list", "resources",
            "tools/call", "content",
            "server/discover", "supportedVersions");

    private final List<Sample> known;

    /** The questions that got another's answer in company, and get their own when asked alone. */
    private final Set<Question> misanswered = new HashSet<>();

    private CrossedReplies(List<Sample> known) {
        this.known = known;
    }

    static CrossedReplies among(Probe server, Map<Exchange, Question> burst) {
        CrossedReplies crossed = new CrossedReplies(Burst.soFar(server));
        Map<Question, Sample> suspects = new LinkedHashMap<>();
        burst.forEach((request, question) ->
                crossed.owner(request, question).ifPresent(other -> suspects.putIfAbsent(question, other)));
        suspects.keySet().stream()
                .sorted(Comparator.comparing(
                        asked -> crossed.sampleOf(asked).filter(Sample::isCheap).isEmpty()))
                .limit(MOST_SUSPECTS)
                .filter(asked -> crossed.isSteady(server, asked, requireNonNull(suspects.get(asked))))
                .forEach(crossed.misanswered::add);
        return crossed;
    }

    boolean isEmpty() {
        return misanswered.isEmpty();
    }

    Optional<Finding> judge(Exchange request, Question asked, String advice) {
        return owner(request, asked)
                .filter(other -> misanswered.contains(asked))
                .map(other -> Faults.failure(
                                "This id came back with the answer to another request ("
                                        + other.question().method() + "). " + advice,
                                request)
                        .showing(Symptom.CROSSED_REPLY)
                        .breaking("id.echo"));
    }

    private Optional<Sample> owner(Exchange request, Question asked) {
        return request.reply().filter(Message::isIntact).flatMap(reply -> owner(reply, asked));
    }

    private Optional<Sample> sampleOf(Question question) {
        return known.stream()
                .filter(sample -> sample.question().equals(question))
                .findFirst();
    }

    /** The other question that this reply answers, if it does not answer its own. */
    private Optional<Sample> owner(Message reply, Question question) {
        if (sampleOf(question).filter(own -> fits(reply, own)).isPresent()) {
            return Optional.empty();
        }
        return known.stream()
                .filter(other -> !other.question().equals(question) && pointsTo(reply, other, question))
                .min(Comparator.comparing(other -> !fits(reply, other)));
    }

    private static boolean fits(Message reply, Sample sample) {
        if (reply.isError() != sample.isError()) {
            return false;
        }
        if (sample.repeatsMarker()) {
            return reply.frame().ascii().contains(sample.question().marker());
        }
        if (sample.isError()) {
            return reply.error().path("code").equals(sample.answer().path("code"));
        }
        return sample.question().isToolCall()
                ? sample.isLarge() || reply.result().equals(sample.answer())
                : hasShapeOf(reply, sample.question());
    }

    /** A busy server may fail any request, so only a success or an error that names its question is proof. */
    private static boolean pointsTo(Message reply, Sample other, Question asked) {
        if (!other.question().method().equals(asked.method()) && other.isSuccess() && reply.isSuccess()) {
            return hasShapeOf(reply, other.question()) && !hasShapeOf(reply, asked);
        }
        boolean telling = other.repeatsMarker()
                || (other.isSuccess() && !other.isLarge())
                || reply.hasErrorCode(ErrorCode.METHOD_NOT_FOUND);
        return telling && fits(reply, other);
    }

    private static boolean hasShapeOf(Message reply, Question question) {
        String signature = SIGNATURES.get(question.method());
        if (signature != null) {
            return reply.result().has(signature);
        }
        return question.method().equals("ping")
                && reply.result().isObject()
                && SIGNATURES.values().stream().noneMatch(reply.result()::has);
    }

    /** Asks both questions again, one at a time, in case the answers vary by themselves. */
    private boolean isSteady(Probe server, Question asked, Sample other) {
        Optional<Sample> own = sampleOf(asked);
        boolean sameMethod = asked.method().equals(other.question().method());
        for (int round = 0; round < (sameMethod ? CONFIRMATIONS : 1) && own.isPresent(); round++) {
            Message again = server.ask(asked).reply().orElseThrow();
            if (sameMethod ? !fits(again, own.get()) : pointsTo(again, other, asked)) {
                return false;
            }
            if (sameMethod && !fits(server.ask(other.question()).reply().orElseThrow(), other)) {
                return false;
            }
        }
        // A slow call has no sample, so only the answer of another method, or another call's marker, is proof.
        return own.isPresent() || !sameMethod || other.repeatsMarker();
    }
}
