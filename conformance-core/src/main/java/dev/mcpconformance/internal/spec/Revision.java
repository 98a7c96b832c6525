package dev.mcpconformance.internal.spec;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The published revisions of the protocol, oldest first. */
public enum Revision {
    V2024_11_05("2024-11-05", Era.HANDSHAKE),
    V2025_03_26("2025-03-26", Era.HANDSHAKE),
    V2025_06_18("2025-06-18", Era.HANDSHAKE),
    V2025_11_25("2025-11-25", Era.HANDSHAKE),
    V2026_07_28("2026-07-28", Era.STATELESS);

    private static final Map<String, Revision> BY_DATE =
            Stream.of(values()).collect(Collectors.toMap(Revision::date, revision -> revision));

    private final String date;
    private final Era era;

    Revision(String date, Era era) {
        this.date = date;
        this.era = era;
    }

    public static Optional<Revision> of(String date) {
        return Optional.ofNullable(BY_DATE.get(date));
    }

    public static Revision newest() {
        return values()[values().length - 1];
    }

    /** These as a range, such as {@code 2025-03-26 on}. */
    public static String range(Set<Revision> revisions) {
        Revision first = Collections.min(revisions);
        Revision last = Collections.max(revisions);
        if (revisions.size() == values().length) {
            return "all";
        }
        if (last == newest()) {
            return first + " on";
        }
        return first == last ? first.date() : first + " to " + last;
    }

    public String date() {
        return date;
    }

    public Era era() {
        return era;
    }

    public boolean isBefore(Revision other) {
        return compareTo(other) < 0;
    }

    @Override
    public String toString() {
        return date;
    }
}
