package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.Message;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Progress tokens are ids too. The rules judge how they come back. */
final class ProgressChecks {
    private static final List<Id> TOKENS =
            List.of(Id.of("conformance-é"), Id.of("900042"), Id.of(900_042), Id.of((1L << 53) - 1), Id.of(-7));
    /** Tokens that a test for truth takes for absent. */
    private static final List<Id> FALSY = List.of(Id.of(0), Id.of(""));

    static final List<Check> ALL = List.of(check(
                    "progress.tokens", "A tool that reports progress takes any string or integer as its token")
            .detail("Progress is optional, so a token that gets none only warns, and only where others get some.")
            .verifies("message.base-protocol")
            .run(server -> {
                Sample sample = reporting(server);
                List<Exchange> calls = call(
                        server,
                        sample,
                        Stream.concat(TOKENS.stream(), FALSY.stream()).toList());
                for (Exchange call : calls) {
                    Id token = Id.from(call.params().at("/_meta/progressToken"));
                    if (isSuspect(call, token)
                            && isSuspect(call(server, sample, List.of(token)).get(0), token)) {
                        judge(server, sample, call, token);
                    }
                }
            }));

    private ProgressChecks() {}

    private static Sample reporting(Probe server) {
        server.requireCapability("tools");
        List<Sample> succeeded = server.survey().tools().succeeded();
        return succeeded.stream()
                .filter(sample -> sample.reportsProgress() && !sample.isLarge())
                .min(Comparator.comparing(Sample::latency))
                .or(() -> succeeded.stream().filter(Sample::isCheap).findFirst())
                .orElseThrow(() -> server.survey().tools().lacking("No quick tool succeeded."));
    }

    private static boolean isSuspect(Exchange call, Id token) {
        return call.reply().filter(Message::isError).isPresent()
                || (call.isSuccess() && FALSY.contains(token) && !call.hadProgress());
    }

    private static void judge(Probe server, Sample sample, Exchange call, Id token) {
        Exchange usual = server.ask(sample.question());
        if (usual.isSuccess() && !call.isSuccess()) {
            server.fail(
                    "The server refused a call whose progressToken is " + token.describe()
                            + ". Any string or integer is a valid token.",
                    call);
        } else if (usual.hadProgress() && call.isSuccess()) {
            server.warn(
                    "The tool reports progress for other tokens, and none for " + token.describe()
                            + ". Test whether the token is present, not whether it is true.",
                    call);
        }
    }

    /** A slow tool gets all its calls at once, where the cap on requests allows it. */
    private static List<Exchange> call(Probe server, Sample sample, List<Id> tokens) {
        server.require("tools/call");
        boolean atOnce = sample.isSlow() && server.limits().maxInFlight() >= tokens.size();
        List<Exchange> calls = new ArrayList<>();
        for (Id token : tokens) {
            Question question = sample.question().withMeta("progressToken", token.json());
            calls.add(atOnce ? server.send(server.request(question, server.plainId())) : server.ask(question));
        }
        server.await(calls, sample.patience().multipliedBy(tokens.size()), "tools/call");
        return calls;
    }
}
