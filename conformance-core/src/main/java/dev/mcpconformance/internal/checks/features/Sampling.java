package dev.mcpconformance.internal.checks.features;

import dev.mcpconformance.internal.checks.Probe;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.inputs.Question;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.result.Symptom;
import dev.mcpconformance.internal.spec.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** Tries a few of the things that a server lists, so that the rules have their results to judge. */
public final class Sampling {

    private Sampling() {}

    /** Starts no more after a timeout has passed, so that a slow server does not set the length of the run. */
    static void tryEach(Probe server, List<Question> questions, Function<Question, Exchange> send, String noun) {
        Duration spent = Duration.ZERO;
        int served = 0;
        int tried = 0;
        while (tried < questions.size() && spent.compareTo(server.waits().timeout()) < 0) {
            Exchange request = send.apply(questions.get(tried++));
            spent = spent.plus(request.waited().orElse(request.latency()));
            served += request.isSuccess() ? 1 : 0;
            requireMethod(server, request, noun + "s");
        }
        if (served == 0) {
            throw Halt.notApplicable("No " + noun + " that the kit tried was served.");
        }
        server.note(served + " of " + tried + " tried were served.");
    }

    /** No MUST ties these methods to their capability, so a missing one warns. */
    public static void requireMethod(Probe server, Exchange request, String capability) {
        server.expect(
                request,
                sent -> sent.reply()
                        .filter(reply -> reply.hasErrorCode(ErrorCode.METHOD_NOT_FOUND))
                        .map(reply -> Faults.warning(
                                        "The server declares " + capability + ", and has no " + sent.method()
                                                + ". Implement it, or do not declare that.",
                                        sent)
                                .showing(Symptom.ERROR_CODE, Integer.toString(ErrorCode.METHOD_NOT_FOUND))));
    }
}
