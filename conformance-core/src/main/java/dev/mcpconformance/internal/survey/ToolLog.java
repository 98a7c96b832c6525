package dev.mcpconformance.internal.survey;

import dev.mcpconformance.internal.client.Waits;
import dev.mcpconformance.internal.diagnosis.ToolErrors;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.wire.Label;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How the calls of each tool have ended, of those whose arguments fit its schema. */
final class ToolLog {

    private final Set<String> lost = new HashSet<>();
    private final Set<String> stuck = new HashSet<>();
    private final Set<String> wantingMore = new LinkedHashSet<>();
    private final Set<String> working = new HashSet<>();

    /** The first call of each tool that has only ever reported an error of its own. */
    private final Map<String, Exchange> broken = new LinkedHashMap<>();

    private boolean anyEnded;
    private boolean anyServed;

    void note(Exchange call) {
        String tool = call.name();

        anyServed |= call.isSuccess() && !call.isCancelled();
        anyEnded |= !call.isCancelled() && (call.isAnswered() || call.isCutOff());
        noteLoss(call);
        if (ToolErrors.needsMoreOfItsClient(call)) {
            wantingMore.add(tool);
        }
        // A tool may well throw when its user declines, or when it is cancelled.
        if (call.reply().filter(ToolErrors::isInternal).isEmpty()
                || call.isCancelled()
                || call.interaction().wasRefused()) {
            working.add(tool);
            broken.remove(tool);
        } else if (!working.contains(tool)) {
            broken.putIfAbsent(tool, call);
        }
    }

    /** A server that exits during a call may be dying of an earlier one, so that tool gets a second chance. */
    void noteLoss(Exchange call) {
        if (!call.isAnsweredInTime() && !call.isCancelled()) {
            String tool = call.name();
            if (!lost.add(tool)
                    || call.isSentBy(Label.WRITTEN)
                    || call.waited()
                            .filter(time -> time.compareTo(Waits.SETTLING) > 0)
                            .isPresent()) {
                stuck.add(tool);
            }
        }
    }

    /** More calls of the tool would only crash the server again, or wait in vain. */
    void noteStuck(String tool) {
        stuck.add(tool);
    }

    Set<String> wantingMore() {
        return Collections.unmodifiableSet(wantingMore);
    }

    boolean isStuck(String tool) {
        return stuck.contains(tool);
    }

    boolean wasCalled(String tool) {
        return working.contains(tool) || broken.containsKey(tool);
    }

    boolean hasLostAny() {
        return !lost.isEmpty();
    }

    boolean hasServedAny() {
        return anyServed;
    }

    boolean hasOnlyWaitedInVain() {
        return !(working.isEmpty() && broken.isEmpty()) && !anyEnded;
    }

    boolean onlyBreaks(String tool) {
        return broken.containsKey(tool);
    }

    List<Exchange> broken() {
        return List.copyOf(broken.values());
    }
}
