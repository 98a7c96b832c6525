package dev.mcpconformance.internal.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.internal.client.Limits;
import dev.mcpconformance.internal.inputs.ListKind;
import dev.mcpconformance.internal.inputs.Tool;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.recording.Entry;
import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.recording.RecordingReader;
import dev.mcpconformance.internal.replay.Call;
import dev.mcpconformance.internal.replay.Dialogue;
import dev.mcpconformance.internal.replay.Outline;
import dev.mcpconformance.internal.replay.Replay;
import dev.mcpconformance.internal.replay.Watcher;
import dev.mcpconformance.internal.report.ReportFormat;
import dev.mcpconformance.internal.result.Durations;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.result.RunResult;
import dev.mcpconformance.internal.result.Tally;
import dev.mcpconformance.internal.result.ToolReach;
import dev.mcpconformance.internal.rules.ClientRules;
import dev.mcpconformance.internal.rules.Rule;
import dev.mcpconformance.internal.rules.Rules;
import dev.mcpconformance.internal.run.Catalogue;
import dev.mcpconformance.internal.run.Mishaps;
import dev.mcpconformance.internal.run.Outcome;
import dev.mcpconformance.internal.run.Results;
import dev.mcpconformance.internal.run.Settings;
import dev.mcpconformance.internal.run.ToolCalls;
import dev.mcpconformance.internal.run.Transcripts;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.MetaKey;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.JsonReader;
import dev.mcpconformance.internal.wire.LimitExceeded;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Replays one recording, and gives what the rules saw the results that a run would. */
public final class Audit implements Watcher {
    private static final List<Rule> RULES =
            Stream.concat(Rules.ALL.stream(), ClientRules.ALL.stream()).toList();

    private final Header header;
    private final Settings settings;
    private final Secrets secrets;
    private final Map<Revision, Map<String, Outcome>> outcomes = new EnumMap<>(Revision.class);
    private final Set<Revision> spoken = EnumSet.noneOf(Revision.class);
    private final Transcripts transcripts;
    private final ToolCalls calls = new ToolCalls();
    private final Set<String> listedTools = new LinkedHashSet<>();
    private final Tally gaps = new Tally();
    private final Tally limits = new Tally();
    private final List<String> notes = new ArrayList<>();
    private TransportKind transport;
    private JsonNode serverInfo = MissingNode.getInstance();
    private boolean sawReply;
    private String whyUndelivered = "";

    public Audit(Header header, Settings settings, Secrets secrets) {
        this.header = header;
        this.settings = settings;
        this.secrets = secrets;
        this.transcripts = new Transcripts(secrets);
        this.transport = header.transport();
    }

    /** Reads the entries to the end. The watchers see each call on the way. */
    public RunResult run(RecordingReader recording, Duration timeout, List<Watcher> watchers, List<String> moreNotes) {
        Instant started = Instant.now();
        long start = System.nanoTime();
        Limits given = settings.limits();
        Replay.Setup setup = new Replay.Setup(
                RULES, timeout, new JsonReader(given.wire()), given.transcriptBytes(), given.stderrBytes());
        Watcher all =
                Watcher.all(Stream.concat(Stream.of(this), watchers.stream()).toList());
        Optional<Outline> outline =
                header.isOfARun() ? Optional.of(Outline.of(recording)).filter(Outline::hasMarks) : Optional.empty();
        Replay replay = outline.map(marks -> Replay.of(header, marks, setup, all))
                .orElseGet(() -> Replay.of(header, setup, all));
        LastMoments lastMoments = new LastMoments(replay::accept);
        Consumer<Entry> entries = header.isOfARun() ? lastMoments::accept : replay::accept;
        long last = 0;
        boolean ended = false;
        for (Optional<Entry> next = recording.next(); next.isPresent(); next = recording.next()) {
            Entry entry = next.get();
            last = entry.nanos();
            ended = entry.isLast();
            if (outline.isEmpty() || !outline.get().isSetAside(entry)) {
                noteMishap(entry);
            }
            entries.accept(entry);
        }
        replay.finish(lastMoments.heldSince().orElse(last));
        if (!ended) {
            notes.add("The recording breaks off at " + time(last) + ": its writer was killed, or is still running."
                    + (header.isOfARun()
                            ? " Its last " + Durations.format(LastMoments.HELD) + " were not judged."
                            : ""));
        }
        notes.addAll(moreNotes);
        return new RunResult(
                server(),
                header.seed().orElse(RunResult.NO_SEED),
                results(),
                notes.stream().map(secrets::mask).toList(),
                new ToolReach(
                        listedTools.stream()
                                .map(tool -> calls.rowOf(tool, () -> "The recording has no call of it.", secrets))
                                .toList(),
                        Optional.empty()),
                started,
                Durations.since(start),
                transcripts.all());
    }

    private void noteMishap(Entry entry) {
        if (entry.fact() instanceof Fact.Gap gap) {
            gaps.add(Finding.warn(
                    "The recording has a gap at " + time(entry.nanos()) + ": " + gap.reason()
                            + ". That message was not judged.",
                    List.of()));
        } else if (entry.fact() instanceof Fact.Stopped stopped) {
            gaps.add(Finding.warn(
                    "The recording ends in a gap at " + time(entry.nanos())
                            + ", since it could not be written: " + stopped.reason()
                            + ". Nothing after that was judged.",
                    List.of()));
        } else if (entry.fact() instanceof Fact.Undelivered undelivered) {
            whyUndelivered = " The proxy could not reach the server: " + undelivered.reason() + ".";
        }
    }

    private static String time(long nanos) {
        return Durations.format(Duration.ofNanos(nanos));
    }

    @Override
    public List<Observer> opened(Dialogue dialogue) {
        boolean shown = settings.reports().stream().anyMatch(report -> report.format() == ReportFormat.HTML);
        return shown
                ? List.of(
                        transcripts,
                        new TrafficByCheck(
                                dialogue,
                                RULES.stream()
                                        .filter(rule -> concerns(rule, dialogue))
                                        .toList(),
                                transcripts))
                : List.of();
    }

    @Override
    public void settled(Call call) {
        Exchange exchange = call.exchange();
        sawReply |= exchange.isAnswered();
        calls.settled(exchange);
        if (exchange.method().equals(ListKind.TOOLS.method()) && listedTools.size() < ToolCalls.MOST_TOOLS) {
            listedTools.addAll(Tool.byName(ListKind.TOOLS.itemsIn(exchange.result()), false)
                    .keySet());
        }
        if (exchange.isSuccess()) {
            call.revision().ifPresent(spoken::add);
        }
        if (!serverInfo.has("name")) {
            JsonNode result = exchange.result();
            serverInfo = result.has("serverInfo")
                    ? result.path("serverInfo")
                    : result.path("_meta").path(MetaKey.SERVER_INFO);
        }
    }

    @Override
    public void overflowed(LimitExceeded limit) {
        limits.add(Mishaps.explain(limit));
    }

    @Override
    public void closed(Dialogue dialogue) {
        Revision revision = dialogue.revision().orElse(Era.HANDSHAKE.newest());
        transport = dialogue.transport() == TransportKind.SSE ? TransportKind.SSE : transport;
        Map<String, Outcome> ofRevision = outcomes.computeIfAbsent(revision, first -> new HashMap<>());
        for (Rule rule : RULES) {
            if (rule.info().appliesTo(revision, dialogue.transport()) && concerns(rule, dialogue)) {
                ofRevision
                        .computeIfAbsent(rule.info().id(), first -> Outcome.of(rule, List.of()))
                        .tally()
                        .addAll(dialogue.judge().tally(rule));
            }
        }
    }

    /** The kit misbehaves on purpose, and two clients may well use the same ids. */
    private boolean concerns(Rule rule, Dialogue dialogue) {
        return !ClientRules.ALL.contains(rule)
                || !(header.isOfARun() || (dialogue.isShared() && rule.equals(ClientRules.FRESH_IDS)));
    }

    /** A revision that a client only tried is left out, unless something went wrong in it. */
    private List<Revision> revisions() {
        return outcomes.keySet().stream()
                .filter(revision -> spoken.isEmpty()
                        || spoken.contains(revision)
                        || outcomesIn(revision).stream()
                                .anyMatch(
                                        outcome -> !outcome.tally().sightings().isEmpty()))
                .toList();
    }

    private List<Outcome> outcomesIn(Revision revision) {
        Map<String, Outcome> ofRevision = outcomes.getOrDefault(revision, Map.of());
        return RULES.stream()
                .flatMap(rule -> Stream.ofNullable(ofRevision.get(rule.info().id())))
                .flatMap(outcome -> settings.selection().reported(outcome).stream())
                .toList();
    }

    private List<Result> results() {
        Results results = new Results(secrets, () -> transport, settings, Optional.empty());
        revisions().forEach(revision -> results.add(revision, outcomesIn(revision)));
        Revision revision = revisions().stream().findFirst().orElse(Era.HANDSHAKE.newest());
        boolean judged = results.all().stream()
                .anyMatch(result -> result.isProblem() || (sawReply && result.verdict() == Verdict.PASS));
        if (!judged) {
            String why = sawReply
                    ? "none of the selected rules applies to this recording."
                    : "the recording holds no reply, and no request waited long enough to be overdue."
                            + (whyUndelivered.isEmpty()
                                    ? " Check that the client went through trace, or lower --timeout."
                                    : whyUndelivered);
            results.addError(Catalogue.COVERAGE, revision, Finding.error("Nothing was judged: " + why, List.of()));
        }
        results.add(revision, List.of(new Outcome(Catalogue.RECORDING, gaps), new Outcome(Catalogue.LIMIT, limits)));
        return results.all();
    }

    private RunResult.Server server() {
        return new RunResult.Server(
                secrets.mask(header.target()),
                transport.toString(),
                Excerpts.cut(secrets.mask(serverInfo.path("name").asText()), 100),
                Excerpts.cut(secrets.mask(serverInfo.path("version").asText()), 100),
                revisions());
    }
}
