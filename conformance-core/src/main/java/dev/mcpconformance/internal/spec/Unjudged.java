package dev.mcpconformance.internal.spec;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Why a requirement has no check, from {@code unjudged.tsv}. A line for {@code area.*} covers the rest of that area. */
public final class Unjudged {
    private static final Map<String, String> REASONS =
            Kit.rows("unjudged.tsv").collect(Collectors.toMap(cells -> cells[0], cells -> cells[1]));

    private Unjudged() {}

    public static Optional<String> reason(Requirement requirement) {
        return Optional.ofNullable(REASONS.get(requirement.key()))
                .or(() -> Optional.of("A client cannot see this.")
                        .filter(unseen -> requirement.observable() == Requirement.Observable.NO))
                .or(() -> Optional.ofNullable(REASONS.get(requirement.area() + ".*")));
    }

    /** The keys and areas that have a line. */
    public static Set<String> keys() {
        return Set.copyOf(REASONS.keySet());
    }
}
