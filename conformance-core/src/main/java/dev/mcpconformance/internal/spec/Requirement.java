package dev.mcpconformance.internal.spec;

import java.util.Set;

/**
 * One thing that the specification asks of a server.
 *
 * @param source the page and anchor, as named in the last of the revisions
 */
public record Requirement(String key, Level level, Set<Revision> revisions, String text, String source) {
    /** How strongly the specification asks. */
    public enum Level {
        MUST,
        SHOULD
    }

    public boolean appliesTo(Revision revision) {
        return revisions.contains(revision);
    }
}
