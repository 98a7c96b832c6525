package dev.mcpconformance.internal.result;

import dev.mcpconformance.internal.spec.Requirement;
import java.util.List;

/** What a finding rests on. */
public sealed interface Grounds {
    Grounds OF_THE_CHECK = new OfTheCheck();

    /** What its check verifies: the MUSTs for a failure, and the SHOULDs for a warning. */
    record OfTheCheck() implements Grounds {}

    /** Those of these requirements that the revision has. A warning names a MUST only if it shows that one broken. */
    record Broken(List<Requirement> requirements) implements Grounds {}

    /** A ruling of the kit's own. */
    record Ruled(Ruling ruling) implements Grounds {}
}
