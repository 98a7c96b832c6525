package dev.mcpconformance.internal.checks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.probe.Halt;
import dev.mcpconformance.internal.probe.Probe;
import dev.mcpconformance.internal.probe.Question;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.ErrorCode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tries a few of the things that a server lists, so that the rules have their results to judge. */
final class Sampling {
    private static final int MOST = 6;

    private Sampling() {}

    /** The first of each kind, and then others in their order. */
    static List<JsonNode> varied(List<JsonNode> items, Function<JsonNode, Object> kind) {
        Set<Object> kinds = new HashSet<>();
        List<JsonNode> firsts =
                items.stream().filter(item -> kinds.add(kind.apply(item))).toList();
        return Stream.concat(firsts.stream(), items.stream())
                .distinct()
                .limit(MOST)
                .toList();
    }

    /** Starts no more after a timeout has passed, so that a slow server does not set the length of the run. */
    static void tryEach(Probe server, List<Question> questions, Function<Question, Exchange> send, String noun) {
        long start = System.nanoTime();
        int served = 0;
        int tried = 0;
        while (tried < questions.size()
                && Durations.since(start).compareTo(server.limits().timeout()) < 0) {
            Exchange request = send.apply(questions.get(tried++));
            served += request.isSuccess() ? 1 : 0;
            requireMethod(server, request, noun + "s");
        }
        if (served == 0) {
            throw Halt.notApplicable("No " + noun + " that the kit tried was served.");
        }
        server.note(served + " of " + tried + " tried were served.");
    }

    /** No MUST ties these methods to their capability, so a missing one warns. */
    static void requireMethod(Probe server, Exchange request, String capability) {
        if (request.reply()
                .filter(reply -> reply.hasErrorCode(ErrorCode.METHOD_NOT_FOUND))
                .isPresent()) {
            server.report(Finding.warn(
                            "The server declares " + capability + ", and has no " + request.method()
                                    + ". Implement it, or do not declare that.",
                            Exhibits.of(request))
                    .telling("code/" + ErrorCode.METHOD_NOT_FOUND));
        }
    }
}
