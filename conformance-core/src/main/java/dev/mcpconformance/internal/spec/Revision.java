package dev.mcpconformance.internal.spec;

import java.util.Optional;
import java.util.stream.Stream;

/** The published revisions of the protocol, oldest first. */
public enum Revision {
    V2024_11_05("2024-11-05", Era.HANDSHAKE),
    V2025_03_26("2025-03-26", Era.HANDSHAKE),
    V2025_06_18("2025-06-18", Era.HANDSHAKE),
    V2025_11_25("2025-11-25", Era.HANDSHAKE),
    V2026_07_28("2026-07-28", Era.STATELESS);

    private final String date;
    private final Era era;

    Revision(String date, Era era) {
        this.date = date;
        this.era = era;
    }

    public static Optional<Revision> of(String date) {
        return Stream.of(values())
                .filter(revision -> revision.date.equals(date))
                .findFirst();
    }

    public static Revision newest() {
        return values()[values().length - 1];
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
