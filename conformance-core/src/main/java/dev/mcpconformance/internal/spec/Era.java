package dev.mcpconformance.internal.spec;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The two ways in which a connection opens. */
public enum Era {
    /** A session opens with {@code initialize}. */
    HANDSHAKE("initialize"),
    /** Each request carries its version and capabilities in {@code _meta}. */
    STATELESS("server/discover");

    private final String openingMethod;

    Era(String openingMethod) {
        this.openingMethod = openingMethod;
    }

    public String openingMethod() {
        return openingMethod;
    }

    /** Newest first. */
    public List<Revision> revisions() {
        return Stream.of(Revision.values())
                .filter(revision -> revision.era() == this)
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    public Revision newest() {
        return revisions().get(0);
    }
}
