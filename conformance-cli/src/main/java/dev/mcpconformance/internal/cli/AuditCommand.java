package dev.mcpconformance.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.audit.Audit;
import dev.mcpconformance.internal.audit.Latencies;
import dev.mcpconformance.internal.audit.Listing;
import dev.mcpconformance.internal.otlp.Spans;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.recording.RecordingFile;
import dev.mcpconformance.internal.recording.RecordingReader;
import dev.mcpconformance.internal.replay.Watcher;
import dev.mcpconformance.internal.report.SafeText;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.run.Grouping;
import dev.mcpconformance.internal.run.NamedFile;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.Kit;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "audit",
        description = "Judge a recording that 'trace' or 'run --record' made.",
        customSynopsis = "mcp-conformance audit FILE [OPTIONS]",
        modelTransformer = RunOptions.OfAudit.class,
        footer = {
            "%nExit status: 0 nothing failed, 1 the server broke a rule, 2 wrong usage or the recording could not be judged.",
            "%nExamples:",
            "  mcp-conformance audit calls.jsonl",
            "  mcp-conformance audit calls.jsonl --timeout 2s --otlp-endpoint http://127.0.0.1:4318"
        })
final class AuditCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The recording.")
    private @Nullable Path file;

    @Option(
            names = "--all",
            description = "Show every exchange. Default: the first 100, and the first 25 with each symptom.")
    private boolean all;

    @Option(names = "--otlp", paramLabel = "FILE", description = "Write a span for each exchange, as OTLP JSON Lines.")
    private @Nullable Path spanFile;

    @Option(
            names = "--otlp-endpoint",
            paramLabel = "URL",
            description = "Send the spans to this OTLP/HTTP receiver, with the headers of OTEL_EXPORTER_OTLP_HEADERS.")
    private @Nullable String spanEndpoint;

    @Override
    public Integer call() {
        CommandSpec self = requireNonNull(spec);
        Path path = requireNonNull(file);
        Settings settings = RunOptions.settings(self, List.of(path.toString()));
        settings.requireApartFrom(
                List.of(new NamedFile(path, "the recording itself", "it")),
                Stream.ofNullable(spanFile)
                        .map(spans -> NamedFile.of("--otlp", spans, "the spans"))
                        .toList());
        settings.requireUsableFiles();
        try (RecordingReader recording = RecordingReader.open(path)) {
            Header header = recording.header();
            Duration timeout = self.commandLine().getParseResult().hasMatchedOption("--timeout")
                    ? settings.limits().timeout()
                    : header.timeout();
            return audit(recording, header, timeout, settings, self);
        }
    }

    private int audit(RecordingReader recording, Header header, Duration timeout, Settings settings, CommandSpec self) {
        PrintWriter out = self.commandLine().getOut();
        Secrets secrets = Secrets.of(System.getenv(), List.of());
        Consumer<String> lines = line -> out.print(SafeText.of(secrets.mask(line)) + "\n");
        Listing listing = new Listing(timeout, all, lines);
        Latencies latencies = new Latencies();
        List<Watcher> watchers = new ArrayList<>(List.of(listing, latencies));
        if (spanFile != null || spanEndpoint != null) {
            watchers.add(Spans.to(
                    Optional.ofNullable(spanFile),
                    Optional.ofNullable(spanEndpoint),
                    Main.terminal(self).environment(),
                    header,
                    timeout,
                    secrets::mask,
                    warning ->
                            self.commandLine().getErr().println(Kit.NAME + ": " + SafeText.of(secrets.mask(warning)))));
        }
        RunResult result = new Audit(header, settings, secrets).run(recording, timeout, watchers, laterRecordings());
        listing.printRows();
        latencies.print(lines);
        listing.printSymptoms();
        int status = Launch.finish(Grouping.apply(settings.baselines().applyTo(result)), settings, self);
        watchers.forEach(Watcher::finish);
        return status;
    }

    private List<String> laterRecordings() {
        Path first = requireNonNull(file);
        return IntStream.iterate(2, number -> number + 1)
                .mapToObj(number -> RecordingFile.numbered(first, number))
                .takeWhile(Files::exists)
                .reduce((earlier, later) -> later)
                .map(latest -> "The same command made later recordings. The latest is " + latest + ".")
                .stream()
                .toList();
    }
}
