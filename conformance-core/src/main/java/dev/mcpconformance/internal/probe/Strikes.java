package dev.mcpconformance.internal.probe;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.ledger.Exchange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The input that the server has hung on, crashed on or ignored, so that the run does not pay for it again and again. */
final class Strikes {
    private static final int MOST = 2;

    private final Map<String, List<Exchange>> lost = new HashMap<>();
    private final Set<String> ignored = new HashSet<>();

    /** Counts a request without a reply against a kind of input, as in "string ids". */
    void add(String blame, Exchange request) {
        if (!request.wasTurnedAway()) {
            lost.computeIfAbsent(blame, first -> new ArrayList<>()).add(request);
        }
    }

    void ignore(String blame) {
        ignored.add(blame);
    }

    boolean isEmpty() {
        return lost.isEmpty();
    }

    boolean isOut(String blame) {
        return lost.getOrDefault(blame, List.of()).size() >= MOST || ignored.contains(blame);
    }

    void require(String blame) {
        if (ignored.contains(blame)) {
            throw Halt.blocked(
                    "The server did not answer requests with " + blame + ". Fix that, and this check will run.");
        }
        if (isOut(blame)) {
            String twice = "The server hung or crashed twice on " + blame + ". Fix that, and this check will run.";
            throw requireNonNull(lost.get(blame)).stream()
                    .filter(request -> !request.isSilenceTolerable())
                    .findFirst()
                    .map(valid -> Halt.blocked(twice + " If it is only slow, raise --timeout.", valid))
                    .orElse(Halt.sameFault(twice));
        }
    }
}
