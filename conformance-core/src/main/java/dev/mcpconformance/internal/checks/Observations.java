package dev.mcpconformance.internal.checks;

import dev.mcpconformance.internal.client.Journal;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Tally;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/** What one check has expected and seen in a sweep. None of it is confirmed yet. */
public final class Observations {
    /** A finding, and the entry whose expectation made it, if one did. */
    public record Seen(Finding finding, Session session, Optional<Journal.Entry> expectedOf) {}

    private final Tally tally = new Tally();
    private final List<Seen> seen = new ArrayList<>();
    private final IdentityHashMap<Journal.Entry, List<Expectation>> expectations = new IdentityHashMap<>();

    /** Whether the check judged anything, what it left out, and its errors. */
    public Tally tally() {
        return tally;
    }

    public List<Seen> seen() {
        return List.copyOf(seen);
    }

    public List<Expectation> expectationsOf(Journal.Entry entry) {
        return expectations.getOrDefault(entry, List.of());
    }

    void add(Seen finding) {
        seen.add(finding);
    }

    void expect(Journal.Entry entry, Expectation expectation) {
        expectations.computeIfAbsent(entry, first -> new ArrayList<>()).add(expectation);
    }
}
