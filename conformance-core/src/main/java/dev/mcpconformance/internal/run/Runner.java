package dev.mcpconformance.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.probe.Client;
import dev.mcpconformance.internal.probe.Connector;
import dev.mcpconformance.internal.probe.Obstacle;
import dev.mcpconformance.internal.probe.Scout;
import dev.mcpconformance.internal.probe.Session;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.recording.RecordingWriter;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.transport.Daemons;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.wire.Excerpts;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** Runs the kit on one server, from first contact to results. */
public final class Runner {
    /** While the server starts for the second, the kit is busy judging the first. */
    private static final int FIRST_IDLE_CONNECTION = 3;

    private final Target target;
    private final Settings settings;
    private final Recorder recorder;
    private final Connector connector;
    private final Scout scout;
    private final Results results;

    /** A transport's thread adds one if the recording fails. */
    private final Set<String> notes = new CopyOnWriteArraySet<>();

    private final Set<Revision> tested = EnumSet.noneOf(Revision.class);
    private int connections;
    private boolean cutShort;
    private boolean failureStoppedIt;
    private JsonNode serverInfo = MissingNode.getInstance();

    private Runner(Target target, Settings settings, Progress progress) {
        this.target = target;
        this.settings = settings;
        this.connector = new Connector(target, settings.limits(), this::judge);
        this.scout = new Scout(connector);
        this.results = new Results(Secrets.of(target, settings), connector::transport, settings);
        this.recorder = new Recorder(settings, progress, results.secrets());
    }

    private Judge judge() {
        if (++connections == FIRST_IDLE_CONNECTION) {
            recorder.progress().hasTimeToSpare();
        }
        return new Judge(Rules.ALL, recorder);
    }

    /** Whatever the server does ends up in the results. The caller writes the reports. */
    public static RunResult run(Target target, Settings settings) {
        return run(target, settings, Progress.NONE);
    }

    public static RunResult run(Target target, Settings settings, Progress progress) {
        settings.requireApartFrom(ServerFiles.of(target), List.of());
        settings.requireUsableFiles();
        return settings.baselines().applyTo(new Runner(target, settings, progress).run());
    }

    private RunResult run() {
        Instant started = Instant.now();
        long start = System.nanoTime();
        Discovery discovery = new Discovery(scout, settings, results, this::test);
        Optional<RecordingWriter> recording = settings.recording().map(this::record);
        Optional<Thread> onShutdown = recording.map(writer -> Daemons.create("shutdown", writer::breakOff));
        onShutdown.ifPresent(Runtime.getRuntime()::addShutdownHook);
        try (connector) {
            discovery.runUntil(() -> cutShort);
        } catch (RuntimeException e) {
            results.addError(Mishaps.precondition(e), discovery.revision(), Mishaps.explain(e));
        } finally {
            onShutdown.ifPresent(Daemons::removeShutdownHook);
            recording.ifPresent(RecordingWriter::close);
        }
        if (discovery.lostTheServer()
                && !failureStoppedIt
                && results.all().stream().noneMatch(result -> result.verdict() == Verdict.ERROR)) {
            results.addError(
                    Catalogue.INCOMPLETE, discovery.revision(), Finding.error(Obstacle.GONE.cause(), List.of()));
        }
        if (results.all().stream().allMatch(result -> result.verdict() == Verdict.SKIP)) {
            results.addError(
                    Catalogue.COVERAGE,
                    discovery.revision(),
                    Finding.error(
                            "Nothing was judged: none of the selected checks applies to this server and its revisions "
                                    + tested + ".",
                            List.of()));
        }
        recording
                .flatMap(RecordingWriter::failure)
                .ifPresent(failure ->
                        results.addError(Catalogue.RECORDING, discovery.revision(), Finding.error(failure, List.of())));
        Secrets secrets = results.secrets();
        RunResult.Server server = new RunResult.Server(
                secrets.describe(target),
                connector.transport().toString(),
                Excerpts.cut(secrets.mask(serverInfo.path("name").asText()), 100),
                Excerpts.cut(secrets.mask(serverInfo.path("version").asText()), 100),
                List.copyOf(tested));
        return new RunResult(
                server,
                settings.seed(),
                results.all(),
                notes.stream().map(secrets::mask).toList(),
                started,
                Durations.since(start),
                recorder.transcripts());
    }

    private RecordingWriter record(Path file) {
        Secrets secrets = results.secrets();
        Header header = new Header(
                Instant.now(),
                connector.transport(),
                secrets.describe(target),
                settings.limits().timeout(),
                Optional.of(settings.seed()));
        RecordingWriter writer = RecordingWriter.start(
                file,
                header,
                new RecordingWriter.Omissions(
                        secrets.forms(), settings.limits().wire().messageBytes()),
                notes::add,
                entry -> {});
        notes.add("The traffic is recorded in " + writer.path() + ".");
        connector.recordTo(writer);
        return writer;
    }

    private void test(Session first) {
        tested.add(first.revision());
        if (!serverInfo.has("name")) {
            serverInfo = first.serverInfo();
        }
        Client client = new Client(connector, scout, first, settings.tools());
        List<Outcome> outcomes = new Plan(client, settings, recorder, results.secrets()).run();
        results.add(first.revision(), outcomes);
        failureStoppedIt =
                outcomes.stream().flatMap(outcome -> outcome.tally().findings()).anyMatch(Finding::showsServiceLost);
        cutShort = client.obstacles().endTheRun();
        client.survey().tools().coverage().ifPresent(notes::add);
        notes.addAll(client.httpNotes());
    }
}
