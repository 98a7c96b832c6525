package dev.mcpconformance.internal.checks;

import static dev.mcpconformance.internal.checks.Check.check;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A server declares what it offers. Lacking a capability is never a fault. */
final class CapabilityChecks {
    static final List<Check> ALL = List.of(
            declared("tools", "tools"),
            declared("resources", "resources"),
            declared("prompts", "prompts"),
            declared("tasks", "tasks"),
            check("completion.capability", "A server that does not declare completions has no completion/complete")
                    .enforces("completion.capability", "completion.unsupported")
                    .at(Check.Stage.INVALID)
                    .run(server -> {
                        Question question = CompletionChecks.ofListed(server)
                                .orElse(CompletionChecks.ofPrompt("conformance", "name"));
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
                .at(Check.Stage.INVALID)
                .run(server -> askUnlessDeclared(
                        server,
                        capability,
                        Question.of(capability + "/list"),
                        request -> Optional.of(request)
                                .filter(listing ->
                                        !listing.result().path(member).isEmpty())
                                .map(listing -> undeclared(capability, listing))));
    }

    private static void askUnlessDeclared(
            Probe server, String capability, Question question, Function<Exchange, Optional<Finding>> judge) {
        if (server.survey().declares(capability)) {
            server.note("The server declares " + capability + ".");
        } else if (server.session().capabilities().isObject()) {
            server.provoke(question, request -> {}, "a request for a capability that it lacks", judge);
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
