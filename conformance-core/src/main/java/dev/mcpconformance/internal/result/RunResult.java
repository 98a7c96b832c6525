package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.Revision;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Everything that a run found.
 *
 * @param notes what the summary should say about coverage
 * @param transcripts kept only for a report that shows them
 */
public record RunResult(
        Server server,
        long seed,
        List<Result> results,
        List<String> notes,
        ToolReach tools,
        Instant started,
        Duration time,
        List<Transcript> transcripts) {
    /** Stands for the seed in the audit of a real client, whose traffic no seed repeats. */
    public static final long NO_SEED = Long.MIN_VALUE;

    public RunResult(
            Server server, long seed, List<Result> results, List<String> notes, Instant started, Duration time) {
        this(server, seed, results, notes, ToolReach.NONE, started, time, List.of());
    }

    /**
     * The server that was tested.
     *
     * @param target the command or address, masked
     * @param name what the server calls itself; empty if it never said
     */
    public record Server(String target, String transport, String name, String version, List<Revision> revisions) {}

    public RunResult with(List<Result> otherResults) {
        return new RunResult(server, seed, otherResults, notes, tools, started, time, transcripts);
    }

    public RunResult noting(String note) {
        return new RunResult(
                server,
                seed,
                results,
                Stream.concat(notes.stream(), Stream.of(note)).toList(),
                tools,
                started,
                time,
                transcripts);
    }

    /** A sentence to append; may be empty. */
    public String seedNote() {
        return seed == NO_SEED ? "" : " Seed " + seed + ".";
    }

    public long count(Verdict verdict) {
        return results.stream().filter(result -> result.verdict() == verdict).count();
    }

    public int exitStatus() {
        if (count(Verdict.ERROR) > 0) {
            return 2;
        }
        return count(Verdict.FAIL) > 0 ? 1 : 0;
    }

    /** Whether the one result says why there was nothing to talk to, as with a missing binary or a refused connection. */
    public boolean neverReachedTheServer() {
        return server.revisions().isEmpty()
                && results.size() == 1
                && results.get(0).evidence().isEmpty();
    }
}
