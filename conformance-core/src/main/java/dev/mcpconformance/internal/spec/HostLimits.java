package dev.mcpconformance.internal.spec;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The table in {@code host-limits.tsv}. Its rows are model-labelled, and none was tried on its host. */
public final class HostLimits {
    private static final List<HostLimit> ALL =
            Kit.rows("host-limits.tsv").map(HostLimits::parse).toList();
    private static final Map<HostLimit.Kind, List<HostLimit>> BY_KIND =
            ALL.stream().collect(Collectors.groupingBy(HostLimit::kind, Collectors.toUnmodifiableList()));

    private HostLimits() {}

    public static List<HostLimit> all() {
        return ALL;
    }

    public static List<HostLimit> of(HostLimit.Kind kind) {
        return BY_KIND.getOrDefault(kind, List.of());
    }

    private static HostLimit parse(String[] cells) {
        return new HostLimit(
                HostLimit.Kind.valueOf(cells[0].toUpperCase(Locale.ROOT).replace('-', '_')),
                cells[1],
                cells[2],
                HostLimit.Effect.valueOf(cells[3].toUpperCase(Locale.ROOT)),
                cells[4],
                cells[5],
                LocalDate.parse(cells[6]),
                cells[7],
                cells[8]);
    }
}
