package dev.mcpconformance.internal.run;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.WholeFile;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Reach;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code --baseline} and {@code --write-baseline} do to a run. */
public record Baselines(Optional<Path> toRead, Optional<Path> toWrite) {

    void requireUsable() {
        gate();
        toWrite.ifPresent(path -> {
            new WholeFile(path).requireWritable();
            soFar(path);
        });
    }

    /** Writes the baseline if that was asked for, and returns the run as the baseline judges it. */
    public RunResult applyTo(RunResult run) {
        Optional<BaselineFile> gate = gate();
        List<String> notes = new ArrayList<>(run.notes());
        if (toWrite.isPresent()) {
            BaselineFile target = soFar(toWrite.get());
            if (run.count(Verdict.ERROR) > 0) {
                notes.add(target.path() + " was not written, because the run had an error.");
            } else {
                target = target.updatedBy(run.results());
                target.write();
                int count = target.baseline().entries().size();
                notes.add("Wrote " + count + (count == 1 ? " known failure to " : " known failures to ") + target.path()
                        + ".");
            }
            gate = Optional.of(gate.orElse(target));
        }
        return gate.map(file -> run.with(judged(run.results(), file), notes)).orElse(run);
    }

    boolean areUsed() {
        return toRead.isPresent() || toWrite.isPresent();
    }

    /** For a part of a run, which cannot show that an entry is fixed. */
    boolean excuse(Result result) {
        return toRead.or(() -> toWrite)
                .map(this::soFar)
                .filter(file -> file.baseline().excuses(result))
                .isPresent();
    }

    /** The file that judges the run, unless that is the one being written. */
    private Optional<BaselineFile> gate() {
        return toRead.filter(
                        path -> toWrite.filter(written -> isSame(path, written)).isEmpty())
                .map(BaselineFile::read);
    }

    /** A new file starts from the other one, if there is one. */
    private BaselineFile soFar(Path path) {
        return Files.isRegularFile(path)
                ? BaselineFile.read(path)
                : new BaselineFile(path, gate().map(BaselineFile::baseline).orElse(Baseline.EMPTY), "\n");
    }

    private static boolean isSame(Path one, Path other) {
        return one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    }

    private static List<Result> judged(List<Result> results, BaselineFile file) {
        Baseline baseline = file.baseline();
        return Stream.concat(
                        results.stream()
                                .map(result -> baseline.excuses(result) ? result.withVerdict(Verdict.KNOWN) : result),
                        baseline.fixedIn(results).stream().map(entry -> outdated(entry, file.path())))
                .toList();
    }

    /** A result of its own, since the server did pass the check. */
    private static Result outdated(Baseline.Entry entry, Path file) {
        Baseline.Key key = entry.key();
        return new Result(
                Catalogue.BASELINE,
                key.revision(),
                key.transport(),
                Verdict.FAIL,
                "",
                (key.check() + " " + key.subject()).strip(),
                List.of(),
                key.check() + " now passes, and the baseline still lists it. Delete line " + entry.line() + " of "
                        + file
                        + ", or run with --write-baseline. If it only sometimes passes, end the line with flaky.",
                List.of(Evidence.of("entry", BaselineText.write(key))),
                "",
                Duration.ZERO,
                Optional.empty(),
                false,
                Reach.PARTIAL);
    }
}
