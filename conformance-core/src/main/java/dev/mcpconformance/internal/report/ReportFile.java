package dev.mcpconformance.internal.report;

import dev.mcpconformance.internal.result.RunResult;
import java.nio.file.Path;

/** A report and where it goes. */
public record ReportFile(ReportFormat format, Path path) {
    public void requireWritable() {
        new WholeFile(path).requireWritable();
    }

    public void write(RunResult run) {
        new WholeFile(path).write(out -> format.write(run, out));
    }
}
