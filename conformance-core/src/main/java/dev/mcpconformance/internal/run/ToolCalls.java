package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.ToolReach;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.wire.Excerpts;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Counts the calls of each tool, on all connections. A call with several rounds, or with a task, is one. */
public final class ToolCalls implements Observer {
    public static final int MOST_TOOLS = 50_000;
    private static final int LONGEST_NAME = 200;

    /**
     * The calls of one tool.
     *
     * @param firstOutcome how the first call ended; empty if it succeeded
     */
    private record Count(long calls, long succeeded, String firstOutcome) {
        Count plus(boolean hasSucceeded) {
            return new Count(calls + 1, succeeded + (hasSucceeded ? 1 : 0), firstOutcome);
        }
    }

    private final Map<String, Count> counts = new HashMap<>();

    @Override
    public void settled(Exchange call) {
        String tool = call.name();
        if (call.method().equals("tools/call")
                && !call.isFollowUp()
                && (counts.size() < MOST_TOOLS || counts.containsKey(tool))) {
            Exchange exchange = call.isInteractive() ? call.interaction().last() : call;
            boolean succeeded = exchange.isSuccess()
                    && exchange.isAnsweredInTime()
                    && !exchange.isCancelled()
                    && exchange.startedTask().isEmpty();
            Count soFar = counts.computeIfAbsent(
                    tool, first -> new Count(0, 0, succeeded ? "" : ToolErrors.outcome(exchange)));
            counts.put(tool, soFar.plus(succeeded));
        }
    }

    /** Whether the tool took the first arguments that it was given. */
    public boolean wasServedAtOnce(String tool) {
        Count count = counts.get(tool);
        return count != null && count.firstOutcome().isEmpty();
    }

    public ToolReach.Row rowOf(String tool, Supplier<String> whyUncalled, Secrets secrets) {
        Count count = counts.getOrDefault(tool, new Count(0, 0, ""));
        String note = count.calls() == 0 ? whyUncalled.get() : "It " + count.firstOutcome() + ".";
        return new ToolReach.Row(
                Excerpts.cut(secrets.maskSubject(tool), LONGEST_NAME),
                count.calls(),
                count.succeeded(),
                count.succeeded() > 0 ? "" : secrets.mask(note));
    }
}
