package dev.mcpconformance.internal.result;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.spec.Revision;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Everything that a run found.
 *
 * @param notes what the summary should say about coverage
 */
public record RunResult(
        Server server, long seed, List<Result> results, List<String> notes, Instant started, Duration time) {
    /**
     * The server that was tested.
     *
     * @param target the command or address, masked
     * @param name what the server calls itself; empty if it never said
     */
    public record Server(String target, String transport, String name, String version, List<Revision> revisions) {}

    public long count(Verdict verdict) {
        return results.stream().filter(result -> result.verdict() == verdict).count();
    }

    public int exitStatus() {
        if (count(Verdict.ERROR) > 0) {
            return 2;
        }
        return count(Verdict.FAIL) > 0 ? 1 : 0;
    }
}
