package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds a reply that has the right id and another request's answer. */
record Crossings(Probe server, List<Sample> known) {
    /** A tool that tosses a coin gives the expected answer this many times, twice over, once in 16 million runs. */
    private static final int CONFIRMATIONS = 12;

    private static final int MOST_SUSPECTS = 3;
    private static final Map<String, String> SIGNATURES = Map.of(
            "tools/list", "tools",
            "prompts/list", "prompts",
            "resources/list", "resources",
            "tools/call", "content",
            "server/discover", "supportedVersions");

    private record Suspect(Exchange request, Question asked, Sample other) {}

    Optional<Finding> find(Map<Exchange, Question> burst, String advice) {

        Set<Question> suspected = new HashSet<>();
        List<Suspect> suspects = new ArrayList<>();
        burst.forEach((request, question) -> request.reply()
                .filter(Message::isIntact)
                .flatMap(reply -> owner(reply, question))
                .ifPresent(other -> suspects.add(new Suspect(request, question, other))));
        return suspects.stream()
                .sorted(Comparator.comparing(suspect ->
                        sampleOf(suspect.asked()).filter(Sample::isCheap).isEmpty()))
                .filter(suspect -> suspected.add(suspect.asked()))
                .limit(MOST_SUSPECTS)
                .filter(this::isConfirmed)
                .findFirst()
                .map(suspect -> finding(suspect, burst, advice));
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
    private boolean isConfirmed(Suspect suspect) {
        Optional<Sample> own = sampleOf(suspect.asked());
        boolean sameMethod =
                suspect.asked().method().equals(suspect.other().question().method());
        for (int round = 0; round < (sameMethod ? CONFIRMATIONS : 1) && own.isPresent(); round++) {
            Message again = server.ask(suspect.asked()).reply().orElseThrow();
            if (sameMethod ? !fits(again, own.get()) : pointsTo(again, suspect.other(), suspect.asked())) {
                return false;
            }
            if (sameMethod
                    && !fits(server.ask(suspect.other().question()).reply().orElseThrow(), suspect.other())) {
                return false;
            }
        }
        // A slow call has no sample, so only the answer of another method, or another call's marker, is proof.
        return own.isPresent() || !sameMethod || suspect.other().repeatsMarker();
    }

    private static Finding finding(Suspect suspect, Map<Exchange, Question> burst, String advice) {
        List<Evidence> evidence = Exhibits.of(suspect.request());
        Question other = suspect.other().question();
        burst.entrySet().stream()
                .filter(entry -> entry.getValue().equals(other)
                        && fits(suspect.request().reply().orElseThrow(), suspect.other()))
                .findFirst()
                .ifPresent(entry -> evidence.add(
                        Evidence.of("answers", entry.getKey().sent().excerpt())));
        return Finding.fail(
                        "With " + burst.size()
                                + " requests in flight, this id came back with the answer to another request ("
                                + other.method() + "). " + advice,
                        evidence)
                .telling("concurrency/crossed")
                .breaking("id.echo");
    }
}
