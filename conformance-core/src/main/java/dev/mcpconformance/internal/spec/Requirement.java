package dev.mcpconformance.internal.spec;

import java.util.Set;

/**
 * One thing that the specification asks of a server.
 *
 * @param transport the one that it is about, or {@code any}
 * @param source the page and anchor, as named in the last of the revisions
 */
public record Requirement(
        String key,
        Level level,
        Set<Revision> revisions,
        String transport,
        Observable observable,
        String text,
        String source) {
    /** How strongly the specification asks. */
    public enum Level {
        MUST,
        SHOULD
    }

    /** When a client can see whether it holds. */
    public enum Observable {
        /** On every server that declares the capability. */
        ANY,
        /** When the server happens to do it, or the user names something to call. */
        HINT,
        NO
    }

    public String area() {
        return key.substring(0, key.indexOf('.'));
    }

    public boolean appliesOver(String transportName) {
        return transport.equals("any") || transport.equals(transportName);
    }

    public boolean appliesTo(Revision revision) {
        return revisions.contains(revision);
    }

    /** The same, or it is about a transport that is in use though the revision does not describe it. */
    public boolean binds(Revision revision, TransportKind over) {
        return appliesTo(revision) || (transport.equals(over.toString()) && appliesTo(over.describedBy(revision)));
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    public boolean isMust() {
        return level == Level.MUST;
    }
}
