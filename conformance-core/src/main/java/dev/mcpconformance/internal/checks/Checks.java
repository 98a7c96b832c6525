package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.checks.concurrency.CancelChecks;
import dev.mcpconformance.internal.checks.concurrency.ConcurrencyChecks;
import dev.mcpconformance.internal.checks.concurrency.MultiClientChecks;
import dev.mcpconformance.internal.checks.concurrency.ToolBursts;
import dev.mcpconformance.internal.checks.features.CompletionChecks;
import dev.mcpconformance.internal.checks.features.ListChangeChecks;
import dev.mcpconformance.internal.checks.features.ListChecks;
import dev.mcpconformance.internal.checks.features.LoggingChecks;
import dev.mcpconformance.internal.checks.features.PromptChecks;
import dev.mcpconformance.internal.checks.features.ResourceChecks;
import dev.mcpconformance.internal.checks.http.AuthChecks;
import dev.mcpconformance.internal.checks.http.HeaderChecks;
import dev.mcpconformance.internal.checks.http.HttpChecks;
import dev.mcpconformance.internal.checks.http.SessionChecks;
import dev.mcpconformance.internal.checks.http.StatelessHttpChecks;
import dev.mcpconformance.internal.checks.ids.IdChecks;
import dev.mcpconformance.internal.checks.lifecycle.CapabilityChecks;
import dev.mcpconformance.internal.checks.lifecycle.LifecycleChecks;
import dev.mcpconformance.internal.checks.lifecycle.RealClientChecks;
import dev.mcpconformance.internal.checks.lifecycle.StatelessChecks;
import dev.mcpconformance.internal.checks.lifecycle.VersionChecks;
import dev.mcpconformance.internal.checks.messages.BatchChecks;
import dev.mcpconformance.internal.checks.messages.ErrorChecks;
import dev.mcpconformance.internal.checks.messages.NotificationChecks;
import dev.mcpconformance.internal.checks.messages.StdioChecks;
import dev.mcpconformance.internal.checks.tools.ExampleChecks;
import dev.mcpconformance.internal.checks.tools.ExploreChecks;
import dev.mcpconformance.internal.checks.tools.ProgressChecks;
import dev.mcpconformance.internal.checks.tools.TaskChecks;
import dev.mcpconformance.internal.checks.tools.ToolChecks;
import dev.mcpconformance.internal.checks.tools.ToolUseChecks;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every check, in the order of the reports. Of two checks whose input shows the same fault, the earlier one reports it. */
public final class Checks {
    public static final List<Check> ALL = Stream.of(
                    LifecycleChecks.ALL,
                    ToolChecks.ALL,
                    List.of(ExampleChecks.EXAMPLE),
                    List.of(MultiClientChecks.CACHE),
                    IdChecks.ALL,
                    VersionChecks.ALL,
                    ErrorChecks.ALL,
                    StdioChecks.ALL,
                    ConcurrencyChecks.ALL,
                    MultiClientChecks.ALL,
                    NotificationChecks.ALL,
                    List.of(ListChangeChecks.CHECK),
                    ToolUseChecks.ALL,
                    ExploreChecks.ALL,
                    List.of(ToolBursts.CHECK),
                    ResourceChecks.ALL,
                    PromptChecks.ALL,
                    CompletionChecks.ALL,
                    ListChecks.ALL,
                    LoggingChecks.ALL,
                    TaskChecks.ALL,
                    CapabilityChecks.ALL,
                    StatelessChecks.ALL,
                    ProgressChecks.ALL,
                    CancelChecks.ALL,
                    BatchChecks.ALL,
                    RealClientChecks.ALL,
                    HttpChecks.ALL,
                    SessionChecks.ALL,
                    HeaderChecks.ALL,
                    StatelessHttpChecks.ALL,
                    AuthChecks.ALL)
            .flatMap(List::stream)
            .toList();

    private Checks() {}

    public static Optional<Check> find(String id) {
        return ALL.stream().filter(check -> check.info().id().equals(id)).findFirst();
    }
}
