package dev.mcpconformance.internal.checks.ids;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Ruling;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Intent;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Message;
import java.math.BigInteger;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One kind of id, and what a server must do with it on any route.
 *
 * @param includes the ids that a fault with this kind would befall too
 * @param examples the first is the one that a slow route gets
 * @param isCommon whether it is so often at fault that it is worth a very slow request
 */
record IdKind(Predicate<Id> includes, List<Id> examples, boolean isCommon) {
    private static final Pattern BEYOND_ASCII = Pattern.compile("\\P{ASCII}+");
    private static final Duration VERY_SLOW = Duration.ofMillis(250);
    private static final int VERY_LARGE = 1 << 20;
    private static final int LONGEST_ORDINARY_ID = 1024;

    static IdKind integers(Predicate<BigInteger> includes, long... examples) {
        return new IdKind(
                id -> id instanceof Id.Whole whole && includes.test(whole.value()),
                LongStream.of(examples).mapToObj(Id::of).toList(),
                false);
    }

    /** The pattern is found in each id of the kind. */
    static IdKind strings(String pattern, String... examples) {
        Predicate<String> includes = Pattern.compile(pattern).asPredicate();
        return new IdKind(
                id -> id instanceof Id.Text text && includes.test(text.value()),
                Stream.of(examples).map(Id::of).toList(),
                false);
    }

    IdKind common() {
        return new IdKind(includes, examples, true);
    }

    void tryOn(Probe server, Sample sample) {
        server.askEach(inputs(server, sample), request -> judge(request, sample));
    }

    /** Each id is sent only once the one before it has its reply. */
    void tryInOrderOn(Probe server, Sample sample) {
        inputs(server, sample).forEach(input -> server.expect(server.ask(input), request -> judge(request, sample)));
    }

    private List<Input> inputs(Probe server, Sample sample) {
        List<Id> ids = affordable(server, sample);
        if (ids.size() < examples.size()) {
            server.note((ids.isEmpty() ? "No id of this kind was" : "Only one id of this kind was") + " tried on "
                    + Places.of(sample.question().label()) + ", which is slow or large.");
        }
        if (ids.isEmpty()) {
            throw Halt.notApplicable("Each request that could carry such an id is slow or large.");
        }
        return IntStream.range(0, ids.size())
                .mapToObj(at -> input(sample, ids.get(at), at % 2 == 1))
                .toList();
    }

    /** Clients differ in whether they escape what is beyond ASCII, and a parser can get either form wrong. */
    private Input input(Sample sample, Id id, boolean isEscaped) {
        Input input = Input.of(sample.question(), id)
                .having(Trait.ofId(id, includes))
                .as(id.isBeyondJavaScript() ? Intent.MAY_BE_REFUSED : Intent.VALID);
        return isEscaped ? input.spelled(IdKind::escaped) : input;
    }

    private List<Id> affordable(Probe server, Sample sample) {
        if (sample.latency().compareTo(VERY_SLOW) > 0 || sample.size() > VERY_LARGE) {
            return examples.subList(0, isCommon ? 1 : 0);
        }
        return sample.isCheap() && !server.survey().isHeavilyThrottled() ? examples : examples.subList(0, 1);
    }

    private static Optional<Finding> judge(Exchange request, Sample usual) {
        Message reply = request.reply().orElse(null);
        if (reply != null && !reply.frame().isJson() && !reply.id().equals(request.id())) {
            return Optional.of(Faults.failure(
                            "The reply to this id is not valid JSON. Let the JSON library write the id, so that it is escaped.",
                            request)
                    .showing(Symptom.ID_ALTERED));
        }
        return reply != null && reply.isError() && reply.id().equals(request.id()) && !usual.isLike(reply)
                ? Optional.of(refusal(request))
                : Optional.empty();
    }

    static Finding refusal(Exchange request) {
        Finding refused = Faults.failure(
                        "The server refused this request, and serves the same one with another id. Any string or integer is a valid id, in any order.",
                        request)
                .asFailureBy(Ruling.VALID_ID_REFUSED)
                .showing(Symptom.ID_REFUSED)
                .asInferred();
        boolean isVeryLong =
                request.id() instanceof Id.Text text && text.value().length() > LONGEST_ORDINARY_ID;
        return isVeryLong
                ? refused.withCause(
                                "The server refused an id of over " + LONGEST_ORDINARY_ID
                                        + " characters, under that id. The specification sets no limit, and no known client sends one so long.")
                        .asAdvice()
                : Faults.tolerating(request, refused);
    }

    private static Frame escaped(ObjectNode request) {
        return Frame.of(BEYOND_ASCII
                .matcher(Json.write(request))
                .replaceAll(found -> found.group()
                        .chars()
                        .mapToObj(unit -> "\\\\u" + HexFormat.of().toHexDigits((char) unit))
                        .collect(Collectors.joining())));
    }
}
