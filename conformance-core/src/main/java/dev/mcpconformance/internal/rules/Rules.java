package dev.mcpconformance.internal.rules;

import java.util.List;
import java.util.stream.Stream;

/** Every rule, in the order of the reports. */
public final class Rules {
    public static final List<Rule> ALL = Stream.of(
                    PairingRules.ALL,
                    EnvelopeRules.ALL,
                    FramingRules.ALL,
                    HttpRules.ALL,
                    StreamRules.ALL,
                    RoutingRules.ALL,
                    CapabilityRules.ALL,
                    ShapeRules.ALL,
                    ToolRules.ALL,
                    ValueRules.ALL,
                    HostRules.ALL,
                    ResultRules.ALL,
                    InitiativeRules.ALL,
                    ElicitationRules.ALL,
                    SamplingRules.ALL,
                    RoundRules.ALL,
                    TaskRules.ALL,
                    ProgressRules.ALL,
                    SubscriptionRules.ALL)
            .flatMap(List::stream)
            .toList();

    /** Those that judge a frame by itself, whatever was sent. */
    public static final List<Rule> OF_SINGLE_FRAMES =
            Stream.concat(EnvelopeRules.ALL.stream(), FramingRules.ALL.stream()).toList();

    private Rules() {}
}
