package dev.mcpconformance.internal.checks.tools;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Progress tokens are ids too. The rules judge how they come back. */
public final class ProgressChecks {
    private static final List<Id> TOKENS =
            List.of(Id.of("conformance-é"), Id.of("900042"), Id.of(900_042), Id.of((1L << 53) - 1), Id.of(-7));
    /** Tokens that a test for truth takes for absent. */
    private static final List<Id> FALSY = List.of(Id.of(0), Id.of(""));

    public static final List<Check> ALL = List.of(check(
                    "progress.tokens", "A tool that reports progress takes any string or integer as its token")
            .detail("Progress is optional, so a token that gets none only warns, and only where others get some.")
            .verifies("message.base-protocol")
            .run(server -> {
                Sample sample = reporting(server);
                List<Input> inputs = Stream.concat(TOKENS.stream(), FALSY.stream())
                        .map(token -> Input.of(sample.question())
                                .edited(request ->
                                        request.withObject("/params/_meta").set("progressToken", token.json()))
                                .having(Trait.of(
                                        "a call whose progressToken is " + token.describe(),
                                        "Any string or integer is a valid token.")))
                        .toList();
                call(server, sample, inputs).forEach(call -> server.expect(call, again -> judge(again, sample)));
            }));

    private ProgressChecks() {}

    private static Sample reporting(Probe server) {
        server.survey().require("tools");
        List<Sample> succeeded = server.survey().tools().succeeded();
        return succeeded.stream()
                .filter(sample -> sample.reportsProgress() && !sample.isLarge())
                .min(Comparator.comparing(Sample::latency))
                .or(() -> succeeded.stream().filter(Sample::isCheap).findFirst())
                .orElseThrow(() -> server.survey().tools().lacking("No quick tool succeeded."));
    }

    private static Optional<Finding> judge(Exchange call, Sample usual) {
        Id token = Id.from(call.params().at("/_meta/progressToken"));
        if (call.reply().filter(Message::isError).isPresent()) {
            return Optional.of(Faults.failure(
                            "The server refused a call whose progressToken is " + token.describe()
                                    + ". Any string or integer is a valid token.",
                            call)
                    .asInferred());
        }
        return call.isSuccess() && usual.reportsProgress() && FALSY.contains(token) && !call.hadProgress()
                ? Optional.of(Faults.warning(
                                "The tool reports progress for other tokens, and none for " + token.describe()
                                        + ". Test whether the token is present, not whether it is true.",
                                call)
                        .asInferred())
                : Optional.empty();
    }

    /** A slow tool gets all its calls at once, where the cap on requests allows it. */
    private static Collection<Exchange> call(Probe server, Sample sample, List<Input> inputs) {
        if (!sample.isSlow() || server.survey().limits().maxInFlight() < inputs.size()) {
            return inputs.stream().map(server::ask).toList();
        }
        Set<Exchange> calls = server.send(inputs).keySet();
        server.await(calls);
        return calls;
    }
}
