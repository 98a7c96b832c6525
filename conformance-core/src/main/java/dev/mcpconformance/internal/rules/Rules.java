package dev.mcpconformance.internal.rules;

import java.util.List;
import java.util.stream.Stream;

/** Every rule, in the order of the reports. */
public final class Rules {
    public static final List<Rule> ALL = Stream.of(
                    PairingRules.ALL, EnvelopeRules.ALL, FramingRules.ALL, CapabilityRules.ALL)
            .flatMap(List::stream)
            .toList();

    private Rules() {}
}
