package dev.mcpconformance.internal.checks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.inputs.Sample;
import dev.mcpconformance.internal.inputs.Trait;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Requirements;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A valid change to a request that the server is known to serve, which must not make it refuse.
 *
 * @param requirement what a refusal breaks
 */
public record ValidChange(String what, String advice, String requirement) {
    private static final int MOST_TOOLS = 4;

    public ValidChange(String what, String advice) {
        this(what, advice, "message.base-protocol");
    }

    /** Each method that succeeds, and a few quick tools. */
    public static List<Question> served(Probe server) {
        Set<String> tools = new HashSet<>();
        List<Question> questions = Stream.concat(
                        server.survey().samples().stream().filter(Sample::isSuccess),
                        server.survey().tools().succeededSoFar().stream()
                                .filter(sample -> sample.isCheap()
                                        && tools.add(sample.question().label()))
                                .limit(MOST_TOOLS))
                .map(Sample::question)
                .toList();
        if (questions.isEmpty()) {
            throw Halt.blocked("The server served no request that this check could change.");
        }
        return questions;
    }

    public void tryOn(Probe server, Input changed) {
        server.expect(
                server.ask(changed.having(Trait.of("a request with " + what, advice))),
                Expectation.noError(this::refusal));
    }

    /** Makes this change to each request that is served. */
    public void tryOnEach(Probe server, Predicate<Question> which, Consumer<ObjectNode> change) {
        served(server).stream()
                .filter(which)
                .forEach(question -> tryOn(server, Input.of(question).edited(change)));
    }

    private Finding refusal(Exchange changed) {
        return Finding.of(
                        Requirements.get(requirement).isMust() ? Verdict.FAIL : Verdict.WARN,
                        "The server refused " + changed.method() + " with " + what + ", and serves it otherwise. "
                                + advice,
                        Exhibits.of(changed))
                .breaking(requirement)
                .asInferred();
    }
}
