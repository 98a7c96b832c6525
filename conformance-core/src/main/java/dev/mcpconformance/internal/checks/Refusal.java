package dev.mcpconformance.internal.checks;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.wire.Message;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A request that the server should refuse.
 *
 * @param codes the codes that fit, the best first; empty if any does
 * @param weigh makes what it amounts to of a result, which warns, or of another code, which is advice
 */
public record Refusal(String what, List<Integer> codes, UnaryOperator<Finding> weigh) implements Expectation {
    public static Refusal of(String what, Integer... codes) {
        return new Refusal(what, List.of(codes), UnaryOperator.identity());
    }

    /** Anything else breaks these MUSTs, and fails. */
    public Refusal requiredBy(String... keys) {
        return new Refusal(what, codes, finding -> finding.asFailureOf(keys));
    }

    /** Anything else breaks this MUST, and still only warns, since no correct client sends such a request. */
    public Refusal expectedBy(String key) {
        return new Refusal(what, codes, finding -> finding.breaking(key));
    }

    /** For a name that the server does not list, which no client in use has reason to send. */
    public Refusal advised() {
        return new Refusal(what, codes, Finding::asAdvice);
    }

    /** For a request that a correct client can send, so that silence fails. */
    public void ask(Probe server, Question question) {
        server.expect(server.ask(question), this);
    }

    /** For a request that no correct client sends, so that silence or a crash only warns. */
    public void provoke(Probe server, Question question) {
        provoke(server, Input.of(question));
    }

    public void provoke(Probe server, Input input) {
        server.expect(
                server.ask(input.invalid(what)),
                request -> judge(request).map(finding -> finding.asAdviceIf(finding.verdict() == Verdict.WARN)));
    }

    @Override
    public Optional<Finding> judge(Exchange request) {
        Message reply = request.reply().filter(Message::isIntact).orElse(null);
        String fitting = codes.isEmpty() ? "an error" : "error " + codes.get(0);
        if (reply != null && !reply.isError() && reply.result().isObject()) {
            return Optional.of(weigh.apply(Finding.warn(
                    "The server gave a result for " + what + ". Answer with " + fitting + ".", Exhibits.of(request))));
        }
        if (reply == null
                || !reply.error().path("code").isNumber()
                || codes.isEmpty()
                || codes.stream().anyMatch(reply::hasErrorCode)) {
            return Optional.empty();
        }
        // A server often has one wrong code for everything.
        String code = reply.error().path("code").asText();
        return Optional.of(weigh.apply(Finding.warn(
                        "The server refused " + what + " with code " + code + ". Answer with " + fitting + ".",
                        Exhibits.of(request))
                .asAdvice()
                .showing(Symptom.ERROR_CODE, code)));
    }
}
