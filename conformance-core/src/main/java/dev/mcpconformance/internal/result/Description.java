package dev.mcpconformance.internal.result;

import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.function.Predicate;

/** The part of a builder that checks and rules share. */
public abstract class Description<B extends Description<B>> {
    private CheckInfo info;

    protected Description(String id, String title) {
        this.info = CheckInfo.of(id, title);
    }

    protected abstract B self();

    protected final CheckInfo info() {
        return info;
    }

    public final B detail(String detail) {
        return with(info.withDetail(detail));
    }

    public final B verifies(String... requirements) {
        return with(info.withRequirements(requirements));
    }

    /** Verifies these requirements, in just the revisions that have one of them. */
    public final B enforces(String... requirements) {
        return with(info.enforcing(requirements));
    }

    /** The page to read where no requirement applies. */
    public final B see(String source) {
        return with(info.withSource(source));
    }

    public final B in(Era era) {
        return in(revision -> revision.era() == era);
    }

    public final B in(Predicate<Revision> revisions) {
        return with(info.withRevisions(revisions));
    }

    public final B over(TransportKind... transports) {
        return with(info.withTransports(transports));
    }

    private B with(CheckInfo changed) {
        info = changed;
        return self();
    }
}
