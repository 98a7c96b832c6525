package dev.mcpconformance.internal.checks.lifecycle;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.checks.Expectation;
import dev.mcpconformance.internal.checks.Need;
import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.checks.Refusal;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ErrorCode;
import dev.mcpconformance.internal.survey.Offers;
import java.util.List;
import java.util.Optional;

/** A server declares what it offers. Lacking a capability is never a fault. */
public final class CapabilityChecks {
    public static final List<Check> ALL = List.of(
            declared("tools", "tools"),
            declared("resources", "resources"),
            declared("prompts", "prompts"),
            declared("tasks", "tasks"),
            check("completion.capability", "A server that does not declare completions has no completion/complete")
                    .enforces("completion.capability", "completion.unsupported")
                    .needs(Need.ODD_INPUT)
                    .run(server -> {
                        Question question =
                                server.survey().offers().completion().orElse(Offers.complete("conformance", "name"));
                        askUnlessDeclared(
                                server,
                                "completions",
                                question,
                                request -> request.result()
                                                .at("/completion/values")
                                                .isEmpty()
                                        ? unsupported(request)
                                        : Optional.of(undeclared("completions", request)
                                                .breaking("completion.capability")));
                    }));

    private CapabilityChecks() {}

    private static Check declared(String capability, String member) {
        return check(capability + ".capability", "A server that offers " + capability + " declares them")
                .enforces(capability + ".capability")
                .needs(Need.ODD_INPUT)
                .run(server -> askUnlessDeclared(
                        server,
                        capability,
                        Question.of(capability + "/list"),
                        request -> Optional.of(request)
                                .filter(listing ->
                                        !listing.result().path(member).isEmpty())
                                .map(listing -> undeclared(capability, listing))));
    }

    private static void askUnlessDeclared(Probe server, String capability, Question question, Expectation judge) {
        if (server.survey().declares(capability)) {
            server.note("The server declares " + capability + ".");
        } else if (server.survey().capabilities().isObject()) {
            server.expect(
                    server.ask(Input.of(question).invalid("a request for a capability that it lacks")),
                    request -> request.isAnswered() ? judge.judge(request) : Optional.empty());
        } else {
            throw Halt.sameFault("The server sent no capabilities.");
        }
    }

    /** An empty result, or one that any unknown method gets, harms nobody who asks. */
    private static Optional<Finding> unsupported(Exchange request) {
        return request.isSuccess()
                ? Optional.empty()
                : Refusal.of("completion, which it does not declare,", ErrorCode.METHOD_NOT_FOUND)
                        .judge(request)
                        .map(finding -> finding.breaking("completion.unsupported"));
    }

    private static Finding undeclared(String capability, Exchange request) {
        return Finding.fail(
                "The server offers " + capability + " and does not declare them, so no client asks. Add \"" + capability
                        + "\":{} to its capabilities.",
                Exhibits.of(request));
    }
}
