package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Which revisions to test. */
public sealed interface RevisionChoice {
    /** The newest of each era that the server speaks. */
    record Newest() implements RevisionChoice {}

    /** Each one that the server speaks. */
    record All() implements RevisionChoice {}

    /** These, and it is an error if the server lacks one. */
    record Named(Set<Revision> revisions) implements RevisionChoice {}

    /** Each entry is a date or {@code all}, or several with commas between. */
    static RevisionChoice parse(List<String> entries) {
        List<String> names = entries.stream()
                .flatMap(Pattern.compile(",")::splitAsStream)
                .map(String::strip)
                .toList();
        Set<Revision> named = names.stream()
                .filter(name -> !name.equalsIgnoreCase("all"))
                .map(name -> Revision.of(name)
                        .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is not a revision. Choose from "
                                + Arrays.toString(Revision.values()) + ", or all.")))
                .collect(Collectors.toUnmodifiableSet());
        if (names.stream().anyMatch("all"::equalsIgnoreCase)) {
            return new All();
        }
        return named.isEmpty() ? new Newest() : new Named(named);
    }

    /** The revisions of an era to offer the server, newest first. */
    default List<Revision> offersIn(Era era) {
        if (this instanceof Named named) {
            return era.revisions().stream().filter(named.revisions()::contains).toList();
        }
        return this instanceof All ? era.revisions() : List.of(era.newest());
    }
}
