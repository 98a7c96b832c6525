package dev.mcpconformance.internal.run.baseline;

import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.report.WholeFile;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Reports;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code --baseline} and {@code --write-baseline} do to a run. */
public record Baselines(Optional<Path> toRead, Optional<Path> toWrite) {

    public void requireUsable() {
        gate();
        toWrite.ifPresent(path -> {
            new WholeFile(path).requireWritable();
            soFar(path);
        });
    }

    /** Writes the baseline if that was asked for, and returns the run as the baseline judges it. */
    public RunResult applyTo(RunResult run) {
        Optional<BaselineFile> gate = gate();
        if (toWrite.isEmpty()) {
            return gate.map(file -> judged(run, file)).orElse(run);
        }
        BaselineFile old = soFar(toWrite.get());
        // A recording that failed says nothing of the server, and must cost no other output.
        if (run.results().stream()
                .anyMatch(result ->
                        result.verdict() == Verdict.ERROR && !result.check().equals(Catalogue.RECORDING))) {
            return judged(run, gate.orElse(old)).noting(old.path() + " was not written, because the run had an error.");
        }
        BaselineFile updated = old.updatedBy(run.results());
        try {
            updated.write();
        } catch (UncheckedIOException e) {
            return Reports.withFailure(judged(run, gate.orElse(old)), String.valueOf(e.getMessage()));
        }
        int count = updated.baseline().entries().size();
        return judged(run, gate.orElse(updated))
                .noting("Wrote " + count + (count == 1 ? " known failure to " : " known failures to ") + updated.path()
                        + ".");
    }

    public boolean areUsed() {
        return toRead.isPresent() || toWrite.isPresent();
    }

    /** For a part of a run, which cannot show that an entry is fixed. */
    public boolean excuse(Result result) {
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

    private static RunResult judged(RunResult run, BaselineFile file) {
        Baseline baseline = file.baseline();
        return run.with(Stream.concat(
                        run.results().stream()
                                .map(result -> baseline.excuses(result) ? result.withVerdict(Verdict.KNOWN) : result),
                        baseline.fixedIn(run.results()).stream().map(entry -> outdated(entry, file.path())))
                .toList());
    }

    /** A result of its own, since the server did pass the check. */
    private static Result outdated(Baseline.Entry entry, Path file) {
        Baseline.Key key = entry.key();
        return Result.ofFile(
                Catalogue.BASELINE,
                key.revision(),
                key.transport(),
                Verdict.FAIL,
                (key.check() + " " + key.subject()).strip(),
                key.check() + " now passes, and the baseline still lists it. Delete line " + entry.line() + " of "
                        + file
                        + ", or run with --write-baseline. If it only sometimes passes, end the line with flaky.",
                List.of(Evidence.of("entry", BaselineText.write(key))));
    }
}
