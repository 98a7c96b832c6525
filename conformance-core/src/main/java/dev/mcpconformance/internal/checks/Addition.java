package dev.mcpconformance.internal.checks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Sample;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Requirements;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Message;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A valid change to a request that the server is known to serve, which must not make it refuse.
 *
 * @param requirement what a refusal breaks
 */
record Addition(String what, String advice, String requirement) {
    private static final int MOST_TOOLS = 4;

    Addition(String what, String advice) {
        this(what, advice, "message.base-protocol");
    }

    /** Each method that succeeds, and a few quick tools. */
    static List<Sample> samples(Probe server) {
        Set<String> tools = new HashSet<>();
        List<Sample> samples = Stream.concat(
                        server.survey().samples().stream().filter(Sample::isSuccess),
                        server.survey().tools().succeeded().stream()
                                .filter(sample -> sample.isCheap()
                                        && tools.add(sample.question().label()))
                                .limit(MOST_TOOLS))
                .toList();
        if (samples.isEmpty()) {
            throw Halt.blocked("The server served no request that this check could change.");
        }
        return samples;
    }

    void send(Probe server, Sample sample, Consumer<ObjectNode> change) {
        sendAs(server, sample, request -> {
            change.accept(request);
            return Frame.of(request);
        });
    }

    /** A refusal counts only if the plain request still works, since a busy server may refuse anything. */
    void sendAs(Probe server, Sample sample, Function<ObjectNode, Frame> writer) {
        Exchange changed = server.ask(sample.question(), writer);
        if (changed.reply().filter(Message::isError).isPresent()
                && server.ask(sample.question()).isSuccess()) {
            server.report(Finding.of(
                            Requirements.get(requirement).isMust() ? Verdict.FAIL : Verdict.WARN,
                            "The server refused " + sample.question().method() + " with " + what
                                    + ", and serves it otherwise. " + advice,
                            Exhibits.of(changed))
                    .breaking(requirement));
        }
    }
}
