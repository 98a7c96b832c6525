package dev.mcpconformance.internal.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.spec.HostLimit;
import org.jspecify.annotations.Nullable;

/** Counts the tools of one listing along its cursors, so that a repeated page or a changed list adds nothing. */
final class ToolCount implements Observer {
    private final RuleContext context;
    private @Nullable String nextCursor;
    private long count;
    private boolean reported;

    ToolCount(RuleContext context) {
        this.context = context;
    }

    @Override
    public void settled(Exchange exchange) {
        if (!reported && exchange.method().equals("tools/list")) {
            context.answers()
                    .settled()
                    .filter(page ->
                            page.isResult() && page.result().path("tools").isArray())
                    .ifPresent(this::add);
        }
    }

    private void add(Answer page) {
        JsonNode cursor = page.request().params().path("cursor");
        if (cursor.isMissingNode() || cursor.isNull()) {
            count = 0;
        } else if (!cursor.asText().equals(nextCursor)) {
            return;
        }
        count += page.result().path("tools").size();
        nextCursor = page.result().path("nextCursor").textValue();
        if (nextCursor == null) {
            judge(page);
        }
    }

    private void judge(Answer lastPage) {
        context.judging(lastPage.place());
        Breach.finding(
                        Breach.ofAmount(
                                        HostLimit.Kind.TOOL_COUNT,
                                        count,
                                        () -> "The server lists " + count + " tools.",
                                        most -> "Offer well under " + most
                                                + " by default, since the tools of other servers count"
                                                + " too: merge tools, or let users choose sets of them.")
                                .stream()
                                .toList(),
                        lastPage::warn)
                .ifPresent(finding -> {
                    reported = true;
                    context.report(finding);
                });
    }
}
