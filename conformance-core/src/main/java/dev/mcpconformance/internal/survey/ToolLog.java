package dev.mcpconformance.internal.survey;

import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** How the calls of each tool have ended, so that the run can say why one never succeeded. */
final class ToolLog {
    private static final int MOST_NAMED = 3;

    private final Set<String> served = new HashSet<>();
    private final Map<String, List<Exchange>> unserved = new LinkedHashMap<>();

    void note(Exchange call) {
        String tool = call.params().path("name").asText();
        if (call.isSuccess()) {
            served.add(tool);
            unserved.remove(tool);
        } else if (!served.contains(tool)) {
            unserved.computeIfAbsent(tool, first -> new ArrayList<>()).add(call);
        }
    }

    int servedTools() {
        return served.size();
    }

    boolean wasCalled(String tool) {
        return served.contains(tool) || unserved.containsKey(tool);
    }

    boolean onlyBreaks(String tool) {
        return unserved.containsKey(tool)
                && unserved.get(tool).stream()
                        .allMatch(call ->
                                call.reply().filter(ToolErrors::isInternal).isPresent());
    }

    /** Whether the tool has done nothing worse than to refuse its arguments. */
    boolean mayWork(String tool) {
        return unserved.getOrDefault(tool, List.of()).stream()
                .allMatch(call -> call.reply()
                        .filter(reply -> !reply.asksForInput() && !ToolErrors.isInternal(reply))
                        .isPresent());
    }

    /** One call of each tool that has only ever reported an error of its own. */
    List<Exchange> broken() {
        return unserved.entrySet().stream()
                .filter(tool -> onlyBreaks(tool.getKey()))
                .map(tool -> tool.getValue().get(0))
                .toList();
    }

    /** A sentence for each of the first few tools that were called in vain. */
    String reasons() {
        String more =
                unserved.size() > MOST_NAMED ? " " + (unserved.size() - MOST_NAMED) + " more did not succeed." : "";
        return unserved.entrySet().stream()
                .limit(MOST_NAMED)
                .map(tool -> " " + Json.quote(Excerpts.cut(tool.getKey(), 60)) + " "
                        + outcome(tool.getValue().get(0)) + ".")
                .collect(Collectors.joining("", "", more));
    }

    static String outcome(Exchange call) {
        if (call.isCancelled()) {
            return "was cancelled after a second";
        }
        return call.reply()
                .map(reply -> reply.asksForInput()
                        ? "asked for input, which the kit does not give"
                        : "answered " + ToolErrors.quote(reply))
                .orElse("got no reply");
    }
}
