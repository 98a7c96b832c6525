package dev.mcpconformance.internal.checks;

import java.util.List;
import java.util.stream.Stream;

/** Every check, in the order of the reports. Of two checks that meet the same fault, the earlier one reports it. */
public final class Checks {
    public static final List<Check> ALL = Stream.of(
                    LifecycleChecks.ALL,
                    ToolChecks.ALL,
                    List.of(ClientChecks.CACHE),
                    IdChecks.ALL,
                    VersionChecks.ALL,
                    ErrorChecks.ALL,
                    StdioChecks.ALL,
                    ConcurrencyChecks.ALL,
                    ClientChecks.ALL,
                    NotificationChecks.ALL,
                    ToolUseChecks.ALL,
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
                    HabitChecks.ALL,
                    HttpChecks.ALL,
                    SessionChecks.ALL,
                    HeaderChecks.ALL,
                    StatelessHttpChecks.ALL,
                    AuthChecks.ALL)
            .flatMap(List::stream)
            .toList();

    private Checks() {}
}
