package dev.mcpconformance.internal.result;

import dev.mcpconformance.internal.spec.Requirement;
import dev.mcpconformance.internal.spec.Requirements;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What users are told of a check or a rule.
 *
 * @param source the page to read where no requirement applies
 */
public record CheckInfo(
        String id,
        String title,
        String detail,
        List<Requirement> requirements,
        Set<Revision> revisions,
        Set<TransportKind> transports,
        String source) {
    public static CheckInfo of(String id, String title) {
        return new CheckInfo(
                id,
                title,
                "",
                List.of(),
                EnumSet.allOf(Revision.class),
                EnumSet.allOf(TransportKind.class),
                "basic/index");
    }

    public CheckInfo withDetail(String detail) {
        return new CheckInfo(id, title, detail, requirements, revisions, transports, source);
    }

    public CheckInfo withRequirements(String... keys) {
        List<Requirement> named = Stream.of(keys).map(Requirements::get).toList();
        return new CheckInfo(
                id, title, detail, named, revisions, transports, named.get(0).source());
    }

    public CheckInfo withRevisions(Predicate<Revision> applies) {
        Set<Revision> kept = revisions.stream().filter(applies).collect(Collectors.toCollection(TreeSet::new));
        return new CheckInfo(id, title, detail, requirements, kept, transports, source);
    }

    public CheckInfo withSource(String source) {
        return new CheckInfo(id, title, detail, requirements, revisions, transports, source);
    }

    public CheckInfo withTransports(TransportKind... kinds) {
        return new CheckInfo(id, title, detail, requirements, revisions, EnumSet.copyOf(List.of(kinds)), source);
    }

    public boolean appliesTo(Revision revision, TransportKind transport) {
        return revisions.contains(revision) && transports.contains(transport);
    }

    public String area() {
        return id.substring(0, id.indexOf('.'));
    }

    public List<Requirement> requirementsIn(Revision revision) {
        return requirements.stream()
                .filter(requirement -> requirement.appliesTo(revision))
                .toList();
    }

    /** The same, in just the revisions that have one of these requirements. */
    public CheckInfo enforcing(String... keys) {
        CheckInfo named = withRequirements(keys);
        return named.withRevisions(revision -> !named.requirementsIn(revision).isEmpty());
    }

    /** The id tells checks apart, and a hash of every requirement would be slow. */
    @Override
    public int hashCode() {
        return id.hashCode();
    }

    public String range() {
        return Revision.range(revisions);
    }
}
