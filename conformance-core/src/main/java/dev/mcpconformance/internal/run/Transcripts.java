package dev.mcpconformance.internal.run;

import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Transcript;
import dev.mcpconformance.internal.run.secrets.Secrets;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps the traffic of each check for a report that shows it. Its memory is bounded, however much traffic there is. */
public final class Transcripts implements Observer {
    private static final int MOST_AUTHORS = 2000;
    private static final int KEPT_FLIGHTS = 400;
    private static final int ID_WIDTH = 40;

    private record Author(String check, Revision revision) {}

    /** What one check has caused so far. */
    private static final class Draft {
        final Deque<List<Evidence>> exchanges = new ArrayDeque<>();
        final List<Transcript.Flight> flights = new ArrayList<>();
        int count;
    }

    private final Secrets secrets;
    private final Map<Author, Draft> drafts = new LinkedHashMap<>();

    public Transcripts(Secrets secrets) {
        this.secrets = secrets;
    }

    @Override
    public void received(Frame frame) {
        frame.carrier().ifPresent(response -> secrets.addCookies(response.headers()));
    }

    @Override
    public void finished(HttpExchange http) {
        http.response().ifPresent(response -> secrets.addCookies(response.headers()));
    }

    /** Adds an exchange that has its fate to the transcript of a check or a rule. */
    public void settled(Exchange exchange, Revision revision, String check) {
        Author author = new Author(check, revision);
        if (drafts.size() >= MOST_AUTHORS && !drafts.containsKey(author)) {
            return;
        }
        Draft draft = drafts.computeIfAbsent(author, first -> new Draft());
        draft.exchanges.add(Exhibits.of(exchange));
        if (++draft.count > Transcript.KEPT_EXCHANGES) {
            draft.exchanges.removeFirst();
        }
        boolean replyWasDue = exchange.kind() == Exchange.Kind.REQUEST && !(exchange.fate() instanceof Fate.NoneDue);
        if (replyWasDue && draft.flights.size() < KEPT_FLIGHTS) {
            draft.flights.add(flight(exchange));
        }
    }

    /** They are masked only now, since a secret may have been learned after it first passed. */
    public List<Transcript> all() {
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
                Excerpts.cut(secrets.mask(Json.write(request.id().json())), ID_WIDTH),
                sent,
                sent + request.latency().toNanos(),
                landing);
    }
}
