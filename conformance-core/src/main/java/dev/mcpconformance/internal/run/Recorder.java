package dev.mcpconformance.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.report.ReportFormat;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Transcript;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tells {@link Progress} what passes, and keeps each check's traffic for a report that shows it. */
final class Recorder implements Observer {

    private static final int KEPT_FLIGHTS = 400;
    private static final int LONGEST_SHOWN = 8 << 10;
    private static final int ID_WIDTH = 40;

    private record Author(String check, Revision revision) {}

    /** What one check has caused so far. */
    private static final class Draft {
        final Deque<List<Evidence>> exchanges = new ArrayDeque<>();
        final List<Transcript.Flight> flights = new ArrayList<>();
        int count;
    }

    private final Progress progress;
    private final Secrets secrets;
    private final boolean keeps;
    private final Map<Author, Draft> drafts = new LinkedHashMap<>();
    private final IdentityHashMap<Exchange, List<Draft>> unsettled = new IdentityHashMap<>();
    private List<Draft> current = List.of();

    Recorder(Settings settings, Progress progress, Secrets secrets) {
        this.progress = progress;
        this.secrets = secrets;
        this.keeps = settings.reports().stream().anyMatch(report -> report.format() == ReportFormat.HTML);
    }

    Progress progress() {
        return progress;
    }

    /** What is sent from now on belongs to these checks. */
    void attributeTo(Revision revision, List<CheckInfo> checks) {
        if (keeps) {
            current = checks.stream()
                    .map(check -> drafts.computeIfAbsent(new Author(check.id(), revision), author -> new Draft()))
                    .toList();
        }
    }

    @Override
    public void sent(Exchange exchange) {
        show("sent", exchange.sent());
        if (!current.isEmpty()) {
            unsettled.put(exchange, current);
        }
    }

    @Override
    public void received(Frame frame) {
        frame.carrier().ifPresent(response -> secrets.addCookies(response.headers()));
        show("received", frame);
    }

    @Override
    public void settled(Exchange exchange) {
        for (Draft draft : Objects.requireNonNullElse(unsettled.remove(exchange), List.<Draft>of())) {
            draft.exchanges.add(Exhibits.of(exchange));
            if (++draft.count > Transcript.KEPT_EXCHANGES) {
                draft.exchanges.removeFirst();
            }
            boolean replyWasDue =
                    exchange.kind() == Exchange.Kind.REQUEST && !(exchange.fate() instanceof Fate.NoneDue);
            if (replyWasDue && draft.flights.size() < KEPT_FLIGHTS) {
                draft.flights.add(flight(exchange));
            }
        }
    }

    @Override
    public void finished(HttpExchange http) {
        http.response().ifPresent(response -> secrets.addCookies(response.headers()));
        if (progress.wantsFrames()) {
            String response = http.response().map(Excerpts::of).orElse("no response");
            progress.frame(Evidence.of("http", secrets.mask(Excerpts.of(http.request()) + " -> " + response)));
        }
    }

    List<Transcript> transcripts() {
        List<Transcript> transcripts = new ArrayList<>();
        drafts.forEach((author, draft) -> transcripts.add(new Transcript(
                author.check(),
                author.revision(),
                draft.exchanges.stream()
                        .flatMap(List::stream)
                        .map(line -> new Evidence(line.label(), secrets.mask(line.text()), secrets.mask(line.note())))
                        .toList(),
                draft.count,
                List.copyOf(draft.flights))));
        return List.copyOf(transcripts);
    }

    private Transcript.Flight flight(Exchange request) {
        Transcript.Landing landing = Transcript.Landing.LOST;
        if (request.isAnswered()) {
            landing =
                    request.fate() instanceof Fate.IdChanged ? Transcript.Landing.CHANGED : Transcript.Landing.ANSWERED;
        }
        long sent = request.sent().nanos();
        return new Transcript.Flight(
                Excerpts.cut(Json.write(request.id().json()), ID_WIDTH),
                sent,
                sent + request.latency().toNanos(),
                landing);
    }

    private void show(String label, Frame frame) {
        if (progress.wantsFrames()) {
            boolean whole = frame.size() <= LONGEST_SHOWN;
            String text = whole ? new String(frame.bytes(), UTF_8) : frame.excerpt();
            progress.frame(new Evidence(label, secrets.mask(text), whole ? "" : frame.size() + " bytes"));
        }
    }
}
