package dev.mcpconformance.internal.shape;

import dev.mcpconformance.internal.spec.Revision;
import java.util.ArrayList;
import java.util.List;

/** The shape of an object in one revision. Members that it does not name may be anything. */
final class Members implements Shape {
    private record Member(String name, boolean required, Shape shape) {}

    private final Revision revision;
    private final List<Member> members;
    private final boolean inForce;

    private Members(Revision revision, List<Member> members, boolean inForce) {
        this.revision = revision;
        this.members = members;
        this.inForce = inForce;
    }

    static Members in(Revision revision) {
        return new Members(revision, List.of(), true);
    }

    Members has(String name, Shape shape) {
        return with(new Member(name, true, shape));
    }

    Members may(String name, Shape shape) {
        return with(new Member(name, false, shape));
    }

    /** The members that follow exist from this revision on. */
    Members since(Revision first) {
        return between(first, Revision.newest());
    }

    /** The members that follow exist in these revisions and those between them. */
    Members between(Revision first, Revision last) {
        return new Members(revision, members, !revision.isBefore(first) && !last.isBefore(revision));
    }

    /** The members that follow exist in every revision. */
    Members always() {
        return new Members(revision, members, true);
    }

    private Members with(Member member) {
        if (!inForce) {
            return this;
        }
        List<Member> more = new ArrayList<>(members);
        more.add(member);
        return new Members(revision, more, true);
    }

    @Override
    public void inspect(Place place, Inspection inspection) {
        if (!place.value().isObject()) {
            inspection.expected(place, AN_OBJECT);
            return;
        }
        for (Member member : members) {
            if (member.required() || place.value().has(member.name())) {
                member.shape().inspect(place.member(member.name()), inspection);
            }
        }
    }
}
