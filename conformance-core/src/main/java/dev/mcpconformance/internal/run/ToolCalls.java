package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.ToolReach;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.wire.Excerpts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Counts the calls of each tool, on all connections. */
public final class ToolCalls implements Observer {
    public static final int MOST_TOOLS = 50_000;
    private static final int LONGEST_NAME = 200;

    /**
     * The calls of one tool.
     *
     * @param outcome that of the first call which did not succeed
     */
    private record Count(long calls, long succeeded, String outcome) {
        Count plus(Count later) {
            return new Count(
                    calls + later.calls, succeeded + later.succeeded, outcome.isEmpty() ? later.outcome : outcome);
        }
    }

    private final Map<String, Count> counts = new HashMap<>();
    private final Set<String> servedAtOnce = new HashSet<>();

    @Override
    public void settled(Exchange exchange) {
        String tool = exchange.params().path("name").asText();
        if (exchange.method().equals("tools/call") && (counts.size() < MOST_TOOLS || counts.containsKey(tool))) {
            boolean succeeded = exchange.isSuccess() && exchange.isAnsweredInTime() && !exchange.isCancelled();
            if (succeeded && !counts.containsKey(tool)) {
                servedAtOnce.add(tool);
            }
            counts.merge(
                    tool, succeeded ? new Count(1, 1, "") : new Count(1, 0, ToolErrors.outcome(exchange)), Count::plus);
        }
    }

    /** Whether the tool took the first arguments that it was given. */
    public boolean wasServedAtOnce(String tool) {
        return servedAtOnce.contains(tool);
    }

    public ToolReach.Row rowOf(String tool, Supplier<String> whyUncalled, Secrets secrets) {
        Count count = counts.getOrDefault(tool, new Count(0, 0, ""));
        String note = count.calls() == 0 ? whyUncalled.get() : "It " + count.outcome() + ".";
        return new ToolReach.Row(
                Excerpts.cut(secrets.maskSubject(tool), LONGEST_NAME),
                count.calls(),
                count.succeeded(),
                count.succeeded() > 0 ? "" : secrets.mask(note));
    }
}
