package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.checks.auth.DiscoveryCheck;
import dev.mcpconformance.internal.checks.auth.DiscoveryChecks;
import dev.mcpconformance.internal.checks.auth.PermissionChecks;
import dev.mcpconformance.internal.checks.auth.TokenChecks;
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
import dev.mcpconformance.internal.checks.http.BrowserChecks;
import dev.mcpconformance.internal.checks.http.Compression;
import dev.mcpconformance.internal.checks.http.HeaderChecks;
import dev.mcpconformance.internal.checks.http.HttpChecks;
import dev.mcpconformance.internal.checks.http.SessionChecks;
import dev.mcpconformance.internal.checks.http.StatelessHttpChecks;
import dev.mcpconformance.internal.checks.http.StreamChecks;
import dev.mcpconformance.internal.checks.ids.IdChecks;
import dev.mcpconformance.internal.checks.input.CrossedAnswers;
import dev.mcpconformance.internal.checks.input.HeldRequests;
import dev.mcpconformance.internal.checks.input.OtherClientChecks;
import dev.mcpconformance.internal.checks.input.RefusalChecks;
import dev.mcpconformance.internal.checks.input.RoundChecks;
import dev.mcpconformance.internal.checks.input.StateChecks;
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
import dev.mcpconformance.internal.checks.tools.RunningTaskChecks;
import dev.mcpconformance.internal.checks.tools.TaskChecks;
import dev.mcpconformance.internal.checks.tools.TaskIsolation;
import dev.mcpconformance.internal.checks.tools.ToolChecks;
import dev.mcpconformance.internal.checks.tools.ToolUseChecks;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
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
                    List.of(ListChangeChecks.LOOP, ListChangeChecks.ANNOUNCED),
                    ToolUseChecks.ALL,
                    ExploreChecks.ALL,
                    List.of(ToolBursts.CHECK),
                    ResourceChecks.ALL,
                    PromptChecks.ALL,
                    CompletionChecks.ALL,
                    ListChecks.ALL,
                    LoggingChecks.ALL,
                    TaskChecks.ALL,
                    RunningTaskChecks.ALL,
                    List.of(TaskIsolation.CHECK),
                    RefusalChecks.ALL,
                    RoundChecks.ALL,
                    StateChecks.ALL,
                    List.of(CrossedAnswers.CHECK, HeldRequests.CHECK),
                    CapabilityChecks.ALL,
                    StatelessChecks.ALL,
                    ProgressChecks.ALL,
                    CancelChecks.ALL,
                    BatchChecks.ALL,
                    RealClientChecks.ALL,
                    OtherClientChecks.ALL,
                    HttpChecks.ALL,
                    BrowserChecks.ALL,
                    StreamChecks.ALL,
                    List.of(Compression.CHECK),
                    SessionChecks.ALL,
                    HeaderChecks.ALL,
                    StatelessHttpChecks.ALL,
                    TokenChecks.ALL,
                    PermissionChecks.ALL,
                    DiscoveryChecks.ALL.stream().map(DiscoveryCheck::check).toList())
            .flatMap(List::stream)
            .toList();

    private static final Set<String> STEERING = ALL.stream()
            .filter(Check::steersCalls)
            .map(check -> check.info().id())
            .collect(Collectors.toUnmodifiableSet());

    private Checks() {}

    /** Whether the check with this id {@linkplain Check#steersCalls steers its calls}. */
    public static boolean steersCalls(String id) {
        return STEERING.contains(id);
    }

    public static Optional<Check> find(String id) {
        return ALL.stream().filter(check -> check.info().id().equals(id)).findFirst();
    }
}
