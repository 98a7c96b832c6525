package dev.mcpconformance.internal.rules;

import dev.mcpconformance.internal.diagnosis.Faults;
import dev.mcpconformance.internal.diagnosis.Places;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.wire.Intent;
import org.jspecify.annotations.Nullable;

/** Reports the requests without a reply. A server that stops loses all that are open, and that is one finding. */
final class MissingReplies implements Observer {
    private final RuleContext context;
    private @Nullable Exchange stoppedAt;
    private @Nullable Finding stop;

    MissingReplies(RuleContext context) {
        this.context = context;
    }

    @Override
    public void settled(Exchange request) {
        if (request.kind() != Exchange.Kind.REQUEST) {
            return;
        }
        context.judging(Places.of(request));
        Finding finding = request.isExcused() ? null : Faults.silence(request).orElse(null);
        if (finding == null) {
            return;
        }
        if (!finding.symptom().isStop()) {
            report(request, finding);
        } else if (stoppedAt == null) {
            stoppedAt = request;
            stop = finding;
        } else if (stoppedAt.fate() instanceof Fate.HeldBack && request.fate() instanceof Fate.Hung) {
            stop = Faults.tookTheInput(stoppedAt, request);
        }
    }

    @Override
    public void closed() {
        if (stoppedAt != null && stop != null) {
            report(stoppedAt, stop);
        }
    }

    private void report(Exchange request, Finding finding) {
        if (request.intent() != Intent.SHORTCUT) {
            context.report(finding.at(Places.of(request)));
        }
    }
}
