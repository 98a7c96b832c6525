package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.client.Limits;
import dev.mcpconformance.internal.inputs.ToolPolicy;
import dev.mcpconformance.internal.report.ReportFile;
import dev.mcpconformance.internal.report.ReportFormat;
import dev.mcpconformance.internal.run.baseline.Baselines;
import dev.mcpconformance.internal.wire.WireLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Everything about a run except its server. */
public record Settings(
        RevisionChoice revisions,
        Selection selection,
        ToolPolicy tools,
        Limits limits,
        long seed,
        boolean strict,
        List<ReportFile> reports,
        Baselines baselines,
        Optional<Path> recording,
        Optional<CallsDraft> draft,
        Rerun rerun) {
    /** One for the JVM, so that a build tool which reruns a failed test repeats the same ids. */
    private static final long DEFAULT_SEED = ThreadLocalRandom.current().nextLong(10_000, 100_000);

    /** Called before a run, so that a bad path or baseline is refused at once. */
    public void requireUsableFiles() {
        reports.forEach(ReportFile::requireWritable);
        baselines.requireUsable();
        draft.ifPresent(CallsDraft::requireUsable);
    }

    /**
     * Refuses, with {@link IllegalArgumentException}, an output that would replace an input or another output.
     *
     * @param inputs those that are no settings, such as the server's files
     */
    public void requireApartFrom(List<NamedFile> inputs, List<NamedFile> moreOutputs) {
        List<NamedFile> outputs = new ArrayList<>();
        baselines.toWrite().ifPresent(file -> outputs.add(NamedFile.of("--write-baseline", file, "the baseline")));
        int afterBaseline = outputs.size();
        recording.stream()
                .flatMap(file -> NamedFile.ofRecording("--record", file))
                .forEach(outputs::add);
        reports.forEach(report -> outputs.add(named(report)));
        draft.ifPresent(file -> outputs.add(NamedFile.of("--write-calls", file.path(), "the new calls file")));
        outputs.addAll(moreOutputs);
        NamedFile.requireApart(outputs, inputs);
        tools.calls()
                .ifPresent(
                        file -> NamedFile.requireApart(outputs, List.of(NamedFile.of("--calls", file, "your calls"))));
        // A baseline is updated in place, so only the other outputs must keep off it.
        baselines
                .toRead()
                .ifPresent(file -> NamedFile.requireApart(
                        outputs.subList(afterBaseline, outputs.size()),
                        List.of(NamedFile.of("--baseline", file, "the baseline"))));
    }

    private static NamedFile named(ReportFile report) {
        return switch (report.format()) {
            case TEXT -> new NamedFile(report.path(), "the file of the full report", "that report");
            case JUNIT_XML -> NamedFile.of("--junit-xml", report.path(), "that report");
            case JSON -> NamedFile.of("--json", report.path(), "that report");
            case HTML -> NamedFile.of("--html", report.path(), "that report");
        };
    }

    /** Collects settings. A method that gets a bad value throws {@link IllegalArgumentException} with a message for users. */
    public static final class Builder {
        private RevisionChoice revisions = new RevisionChoice.Newest();
        private List<String> only = List.of();
        private List<String> skip = List.of();
        private final List<ToolPolicy.NamedTool> tools = new ArrayList<>();
        private Optional<ToolPolicy.NamedTool> slowTool = Optional.empty();
        private boolean autoTools = true;
        private final List<String> explored = new ArrayList<>();
        private Optional<Path> calls = Optional.empty();
        private Optional<CallsDraft> draft = Optional.empty();
        private Duration timeout = Duration.ofSeconds(10);
        private Duration startupTimeout = Duration.ofSeconds(60);
        private Optional<Duration> silenceWindow = Optional.empty();
        private int maxInFlight = Integer.MAX_VALUE;
        private int maxMessage = WireLimits.DEFAULT.messageBytes();
        private int maxNesting = WireLimits.DEFAULT.nesting();
        private int maxPages = 1000;
        private int maxTranscript = 16 << 20;
        private int maxStderr = 64 << 10;
        private int maxConfirmations = 60;
        private int maxShrinks = 16;
        private int maxCases = 5000;
        private long seed = DEFAULT_SEED;
        private boolean strict;
        private final Map<ReportFormat, Path> reports = new EnumMap<>(ReportFormat.class);
        private Optional<Path> baseline = Optional.empty();
        private Optional<Path> newBaseline = Optional.empty();
        private Optional<Path> recording = Optional.empty();
        private Rerun rerun = Rerun::asSystemProperties;

        public void revisions(List<String> names) {
            revisions = RevisionChoice.parse(names);
        }

        public void only(List<String> globs) {
            only = List.copyOf(globs);
        }

        public void skip(List<String> globs) {
            skip = List.copyOf(globs);
        }

        public void addTool(ToolPolicy.NamedTool tool) {
            tools.add(tool);
        }

        public void slowTool(ToolPolicy.NamedTool tool) {
            slowTool = Optional.of(tool);
        }

        public void autoTools(boolean allowed) {
            autoTools = allowed;
        }

        public void explore(String glob) {
            if (glob.isBlank()) {
                throw new IllegalArgumentException("A pattern is a tool's name, in which * stands for any text.");
            }
            explored.add(glob.strip());
        }

        public void calls(Path file) {
            calls = Optional.of(file);
        }

        public void writeCalls(Path file) {
            draft = Optional.of(new CallsDraft(file));
        }

        public void timeout(Duration time) {
            timeout = sensible(time, "The timeout");
        }

        public void startupTimeout(Duration time) {
            startupTimeout = sensible(time, "The start-up timeout");
        }

        public void silenceWindow(Duration time) {
            silenceWindow = Optional.of(sensible(time, "The silence window"));
        }

        public void maxInFlight(int requests) {
            maxInFlight = positive(requests, "The cap on requests in flight");
        }

        public void maxMessage(int bytes) {
            maxMessage = positive(bytes, "The limit on a message");
        }

        public void maxNesting(int depth) {
            maxNesting = positive(depth, "The limit on nesting");
        }

        public void maxPages(int pages) {
            maxPages = positive(pages, "The limit on pages");
        }

        public void maxTranscript(int bytes) {
            maxTranscript = positive(bytes, "The limit on the transcript");
        }

        public void maxStderr(int bytes) {
            maxStderr = positive(bytes, "The limit on stderr");
        }

        public void maxConfirmations(int connections) {
            maxConfirmations = notNegative(connections, "The limit on confirmations");
        }

        public void maxShrinks(int connections) {
            maxShrinks = notNegative(connections, "The limit on shrinking");
        }

        public void maxCases(int calls) {
            maxCases = positive(calls, "The limit on cases");
        }

        public void seed(long value) {
            seed = value;
        }

        public void strict(boolean warningsFail) {
            strict = warningsFail;
        }

        public void report(ReportFormat format, Path file) {
            reports.put(format, file);
        }

        public void baseline(Path file) {
            baseline = Optional.of(file);
        }

        public void writeBaseline(Path file) {
            newBaseline = Optional.of(file);
        }

        public void record(Path file) {
            recording = Optional.of(file);
        }

        public void rerun(Rerun writer) {
            rerun = writer;
        }

        public Settings build() {
            Settings settings = new Settings(
                    revisions,
                    new Selection(only, skip),
                    new ToolPolicy(List.copyOf(tools), slowTool, autoTools, List.copyOf(explored), calls),
                    new Limits(
                            timeout,
                            startupTimeout,
                            silenceWindow,
                            maxInFlight,
                            new WireLimits(maxMessage, maxNesting),
                            maxPages,
                            maxTranscript,
                            maxStderr,
                            maxConfirmations,
                            maxShrinks,
                            maxCases),
                    seed,
                    strict,
                    reports.entrySet().stream()
                            .map(report -> new ReportFile(report.getKey(), report.getValue()))
                            .toList(),
                    new Baselines(baseline, newBaseline),
                    recording,
                    draft,
                    rerun);
            settings.requireApartFrom(List.of(), List.of());
            return settings;
        }

        private static int positive(int value, String what) {
            if (value < 1) {
                throw new IllegalArgumentException(what + " must be at least 1.");
            }
            return value;
        }

        private static int notNegative(int value, String what) {
            if (value < 0) {
                throw new IllegalArgumentException(what + " must be at least 0.");
            }
            return value;
        }

        private static Duration sensible(Duration time, String what) {
            if (time.compareTo(Duration.ofMillis(1)) < 0 || time.compareTo(Duration.ofDays(1)) > 0) {
                throw new IllegalArgumentException(what + " must be between 1 ms and a day.");
            }
            return time;
        }
    }
}
