package dev.mcpconformance.internal.run.baseline;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.result.Reach;
import dev.mcpconformance.internal.result.Reproduced;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.Revision;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Known failures, and the comments around them.
 *
 * @param header the comment lines at the top of the file
 * @param footer the comment lines after the last entry
 */
record Baseline(List<String> header, List<Entry> entries, List<String> footer) {
    static final Baseline EMPTY = new Baseline(List.of(), List.of(), List.of());

    /**
     * What a failure is known by. None of it depends on the seed.
     *
     * @param subject as reports show it; empty if there is none
     */
    record Key(String check, Revision revision, String transport, String subject) {
        static final Comparator<Key> ORDER = Comparator.comparing(Key::check)
                .thenComparing(Key::revision)
                .thenComparing(Key::transport)
                .thenComparing(Key::subject);

        static Key of(Result result) {
            return new Key(
                    result.check().id(),
                    result.revision(),
                    result.transport(),
                    Objects.requireNonNullElse(result.subject(), ""));
        }

        /** An entry with no subject stands for every method. One may hold a secret in its subject that the failure's has masked. */
        boolean names(Result failure) {
            Key key = of(failure);
            return isOfTheSameCheck(key)
                    && (subject.equals(key.subject)
                            || (subject.isEmpty() && failure.fault().key().item() == null)
                            || (key.subject.contains(Secrets.MASK)
                                    && subject.matches(
                                            Pattern.quote(key.subject).replace(Secrets.MASK, "\\E.+\\Q"))));
        }

        boolean isOfTheSameCheck(Key other) {
            return check.equals(other.check) && revision == other.revision && transport.equals(other.transport);
        }
    }

    /**
     * One known failure.
     *
     * @param line where it stands in the file; 0 if it is new
     * @param comments the lines above it
     * @param remark the comment on its own line; may be empty
     */
    record Entry(Key key, boolean flaky, int line, List<String> comments, String remark) {
        private static final Pattern GRANT = Pattern.compile("--(tool|calls|explore) \\S+");

        /** A failure may lie in a call that the user allowed, so its remark says which there were. One of a named tool has that as its subject. */
        static Entry of(Result failure) {
            String grants = failure.reach().grants().stream()
                    .filter(grant -> failure.fault().key().item() == null || !grant.startsWith("--tool "))
                    .sorted()
                    .collect(Collectors.joining(" "));
            return new Entry(
                    Key.of(failure),
                    failure.fault().reproduced() == Reproduced.SOMETIMES,
                    0,
                    List.of(),
                    grants.isEmpty() ? "" : "# Found with " + grants);
        }

        boolean isWithin(Reach reach) {
            return reach.covers(key.subject())
                    && GRANT.matcher(remark)
                            .results()
                            .allMatch(grant -> reach.grants().contains(grant.group()));
        }
    }

    boolean excuses(Result result) {
        return result.verdict() == Verdict.FAIL
                && entries.stream().anyMatch(entry -> entry.key().names(result));
    }

    /** The entries that this run shows to be fixed. One that warns is not, since it fails again under {@code --strict}. */
    List<Entry> fixedIn(List<Result> results) {
        boolean finished = results.stream().noneMatch(result -> result.verdict() == Verdict.ERROR);
        return entries.stream()
                .filter(entry -> finished && !entry.flaky() && isFixed(entry, results))
                .toList();
    }

    private static boolean isFixed(Entry entry, List<Result> results) {
        List<Result> ofCheck = results.stream()
                .filter(result -> entry.key().isOfTheSameCheck(Key.of(result)))
                .toList();
        Optional<Result> ofItsEntry = ofCheck.stream()
                .filter(result -> result.isOfAnEntry() && entry.key().subject().equals(result.subject()))
                .findFirst();
        if (ofItsEntry.isPresent()) {
            return ofItsEntry.get().verdict() == Verdict.PASS;
        }
        return !ofCheck.isEmpty()
                && ofCheck.stream()
                        .allMatch(result -> result.verdict() != Verdict.SKIP
                                && entry.isWithin(result.reach())
                                && !(result.isProblem()
                                        && (result.subject() == null
                                                || entry.key().names(result))));
    }

    /** With the new failures, and without the fixed ones. The comments above those move to the end, where they describe no other entry. */
    Baseline updatedBy(List<Result> results) {
        List<Entry> fixed = fixedIn(results);
        Stream<Entry> kept = entries.stream().filter(entry -> !fixed.contains(entry));
        Stream<Entry> added = results.stream()
                .filter(result -> result.verdict() == Verdict.FAIL && !excuses(result))
                .map(Entry::of);
        return new Baseline(
                header,
                Stream.concat(kept, added)
                        .sorted(Comparator.comparing(Entry::key, Key.ORDER))
                        .toList(),
                Stream.concat(fixed.stream().flatMap(entry -> entry.comments().stream()), footer.stream())
                        .toList());
    }
}
