package dev.mcpconformance.internal.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.client.Connector;
import dev.mcpconformance.internal.client.Obstacle;
import dev.mcpconformance.internal.client.Scout;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.inputs.Consent;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.oauth.LoginListener;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.recording.RecordingWriter;
import dev.mcpconformance.internal.report.ReportFormat;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.run.CallsDraft;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Grouping;
import dev.mcpconformance.internal.run.Mishaps;
import dev.mcpconformance.internal.run.Outcome;
import dev.mcpconformance.internal.run.Results;
import dev.mcpconformance.internal.run.ServerFiles;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.run.Transcripts;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.transport.Target;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Unreachable;
import java.io.UncheckedIOException;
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
    private final Progress progress;
    private final Optional<Transcripts> transcripts;
    private final Connector connector;
    private final Scout scout;
    private final Consent consent;
    private final Results results;
    private final Inventory inventory;

    /** A transport's thread adds one if the recording fails. */
    private final Set<String> notes = new CopyOnWriteArraySet<>();

    private final Set<Revision> tested = EnumSet.noneOf(Revision.class);
    private Revision revision = Era.HANDSHAKE.newest();
    private int connections;
    private boolean cutShort;
    private boolean failureStoppedIt;
    private JsonNode serverInfo = MissingNode.getInstance();

    private Runner(Target target, Settings settings, Progress progress) {
        this.target = target;
        this.settings = settings;
        this.consent = Consent.of(settings.tools(), target.environment());
        this.connector = new Connector(target, settings.limits(), this::onlooker);
        this.scout = new Scout(connector);
        this.results = new Results(Secrets.of(target, consent), connector::transport, settings, Optional.of(target));
        this.inventory =
                new Inventory(consent, results.secrets(), settings.draft().isPresent());
        this.progress = progress;
        this.transcripts = Optional.of(new Transcripts(results.secrets()))
                .filter(any -> settings.reports().stream().anyMatch(report -> report.format() == ReportFormat.HTML));
    }

    private Observer onlooker() {
        if (++connections == FIRST_IDLE_CONNECTION) {
            progress.hasTimeToSpare();
        }
        return new Onlooker(progress, results.secrets(), inventory.calls(), transcripts, () -> revision);
    }

    /** Whatever the server does ends up in the results. The caller writes the reports. */
    public static RunResult run(Target target, Settings settings) {
        return run(target, settings, Progress.NONE);
    }

    public static RunResult run(Target target, Settings settings, Progress progress) {
        settings.requireApartFrom(ServerFiles.of(target), List.of());
        settings.requireUsableFiles();
        return Grouping.apply(settings.baselines().applyTo(new Runner(target, settings, progress).run()));
    }

    private RunResult run() {
        Instant started = Instant.now();
        long start = System.nanoTime();
        Discovery discovery = new Discovery(connector, scout, settings, results, this::test);
        Optional<RecordingWriter> recording = settings.recording().map(this::record);
        Optional<Thread> onShutdown = recording.map(writer -> Daemons.create("shutdown", writer::breakOff));
        onShutdown.ifPresent(Runtime.getRuntime()::addShutdownHook);
        try (connector) {
            examine(discovery, new LoginWatch(results.secrets(), recording, progress));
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
        results.add(discovery.revision(), List.of(Outcome.of(Catalogue.NAMED_TOOL, inventory.namedInVain())));
        Optional<CallsDraft> written = settings.draft().filter(draft -> write(draft, discovery.revision()));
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
                results.all().stream().map(inventory::excuseIfListedElsewhere).toList(),
                notes.stream().map(secrets::mask).toList(),
                inventory.reach(written),
                started,
                Durations.since(start),
                transcripts.map(Transcripts::all).orElse(List.of()));
    }

    private void examine(Discovery discovery, LoginListener listener) {
        try {
            connector.logIn(listener);
            discovery.runUntil(() -> cutShort);
        } catch (Unreachable absence) {
            results.addError(Mishaps.precondition(absence), discovery.revision(), Mishaps.explain(absence));
        }
        if (results.all().stream().anyMatch(result -> result.verdict() == Verdict.ERROR)) {
            LockedOut.of(connector, settings).ifPresent(lockedOut -> {
                notes.add(lockedOut.summary());
                if (tested.isEmpty()) {
                    lockedOut.judge(results, connector.transport());
                }
            });
        }
    }

    /** Returns whether the file was written. */
    private boolean write(CallsDraft draft, Revision last) {
        if (!inventory.isKnown()) {
            notes.add(draft.path() + " was not written, because the server did not list its tools.");
            return false;
        }
        try {
            notes.add(inventory.write(draft));
            return true;
        } catch (UncheckedIOException e) {
            results.addError(Catalogue.REPORTS, last, Finding.error(String.valueOf(e.getMessage()), List.of()));
            return false;
        }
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
        revision = first.revision();
        Examination examination = new Examination(connector, scout, first, settings, consent, results.secrets());
        List<Outcome> outcomes = examination.run(progress);
        results.add(first.revision(), outcomes);
        failureStoppedIt =
                outcomes.stream().flatMap(outcome -> outcome.tally().findings()).anyMatch(Finding::showsServiceLost);
        examination.tools().ifPresent(inventory::add);
        cutShort = examination.metAnOutage();
        notes.addAll(examination.notes());
    }
}
