package dev.mcpconformance.internal.replay;

import dev.mcpconformance.internal.ledger.Exchange;
import dev.mcpconformance.internal.ledger.Fate;
import dev.mcpconformance.internal.ledger.HttpExchange;
import dev.mcpconformance.internal.ledger.Ledger;
import dev.mcpconformance.internal.ledger.Observer;
import dev.mcpconformance.internal.ledger.Observers;
import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.rules.Judge;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Id;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Message;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One connection of a recording, with the ledger and the rules that a run would give it. */
public final class Dialogue {
    private final long number;
    private final Replay.Setup setup;
    private final Watcher watcher;
    private final Patience patience;
    private final Judge judge;
    private final Ledger ledger;
    private TransportKind transport;
    private Optional<Revision> claimedRevision = Optional.empty();
    private boolean shared;
    private boolean hungUp;
    private boolean opened;

    /** Each may draw a reply that the ledger cannot account for. */
    private long lostRequests;

    Dialogue(long number, TransportKind transport, Replay.Setup setup, Watcher watcher, Patience patience) {
        this.number = number;
        this.transport = transport;
        this.setup = setup;
        this.watcher = watcher;
        this.patience = patience;
        this.judge = new Judge(setup.rules(), new Onlooker());
        Observers observers = new Observers();
        observers.add(judge);
        this.ledger = new Ledger(observers, setup.transcriptBytes());
        ledger.adoptOrphansLate(patience::isAwaited);
        watcher.opened(this).forEach(observers::add);
    }

    public Judge judge() {
        return judge;
    }

    public TransportKind transport() {
        return transport;
    }

    /** The one that was agreed, or else the one that the client asked for. */
    public Optional<Revision> revision() {
        return judge.revision().or(() -> claimedRevision);
    }

    /** Whether nothing tells the clients of this connection apart, as over HTTP without a session. */
    public boolean isShared() {
        return shared;
    }

    /** Whether the server has served a request of this client. */
    boolean isOpened() {
        return opened;
    }

    void share() {
        shared = true;
    }

    void useLegacyTransport() {
        transport = TransportKind.SSE;
    }

    boolean hasOpen(Id id) {
        return ledger.isOpen(id);
    }

    boolean hasOpenResponse() {
        return ledger.hasOpenResponse();
    }

    Patience patience() {
        return patience;
    }

    void sent(Frame frame) {
        ledger.sent(frame);
        afterSending(frame.nanos());
    }

    HttpExchange sent(HttpRequest request, long nanos) {
        claimRevisionOf(request);
        ledger.sent(request, nanos);
        return requested(request, nanos);
    }

    /** The message in the request, if any, has been sent. */
    HttpExchange requested(HttpRequest request, long nanos) {
        claimRevisionOf(request);
        HttpExchange http = ledger.requested(request, nanos);
        afterSending(nanos);
        return http;
    }

    private void claimRevisionOf(HttpRequest request) {
        claimedRevision = claimedRevision.or(
                () -> request.headers().get(Headers.PROTOCOL_VERSION).flatMap(Revision::of));
    }

    private void afterSending(long nanos) {
        if (hungUp) {
            patience.stopAll(request -> true, nanos);
        }
        while (patience.holdsMoreThan(2L * setup.transcriptBytes())) {
            Exchange request = patience.concludeOldest(nanos, ledger::accept);
            ledger.forget(request);
            lostRequests++;
            if (request.waited().isEmpty() && !request.isCancelled() && !request.isExcused()) {
                watcher.overflowed(new LimitExceeded(
                        "The client had more requests open than the transcript holds.", "--max-transcript"));
            }
        }
    }

    void accept(Event event) {
        if (lostRequests > 0
                && event instanceof Event.Received received
                && received.frame().messages().stream()
                        .anyMatch(message -> message.isReply() && !hasOpen(message.id()))) {
            lostRequests--;
            return;
        }
        ledger.accept(event);
        if (event instanceof Event.InputEnded) {
            hungUp = true;
            patience.stopAll(request -> true, event.nanos());
        }
    }

    void gaveUp(Id id, Duration waited, long nanos) {
        ledger.withId(id).ifPresent(request -> {
            patience.stop(request, nanos);
            ledger.accept(new Event.GaveUp(request.sent(), waited, nanos));
        });
    }

    void adopt(List<Id> ids) {
        ledger.adoptOrphans(
                ids.stream().flatMap(id -> ledger.withId(id).stream()).toList());
    }

    /** A message is missing from the recording. */
    void lost(Source from) {
        if (from == Source.CLIENT) {
            lostRequests++;
        } else if (from == Source.SERVER) {
            patience.excuseAll(request -> true, "its reply may be in a gap of the recording");
        }
    }

    List<Call> newlyOverdue(long nanos) {
        return patience.newlyOverdue(nanos).stream()
                .map(request -> call(
                        request,
                        Optional.empty(),
                        Duration.ofNanos(nanos - request.sent().nanos()),
                        ""))
                .toList();
    }

    void close(long nanos) {
        patience.concludeAll(nanos, ledger::accept);
        ledger.close(nanos);
        watcher.closed(this);
    }

    private Call call(Exchange exchange, Optional<Fate> fate, Duration elapsed, String excuse) {
        return new Call(number, exchange, revision(), fate, elapsed, excuse);
    }

    private final class Onlooker implements Observer {
        @Override
        public void sent(Exchange exchange) {
            patience.sent(exchange);
            if (exchange.method().equals("initialize")) {
                claimedRevision =
                        Revision.of(exchange.params().path("protocolVersion").asText());
            }
            if (exchange.kind() != Exchange.Kind.REQUEST) {
                watcher.happened(call(exchange, Optional.empty(), Duration.ZERO, ""));
            }
        }

        @Override
        public void received(Frame frame) {
            frame.messages().forEach(patience::received);
        }

        @Override
        public void paired(Exchange exchange, Message reply) {
            opened |= exchange.kind() == Exchange.Kind.REQUEST && reply.isSuccess();
            patience.answered(exchange, reply, ledger::accept);
            watcher.happened(call(exchange, Optional.empty(), exchange.timeUntil(reply), ""));
        }

        @Override
        public void orphaned(Message reply) {
            watcher.unmatched(number, reply);
        }

        @Override
        public void settled(Exchange exchange) {
            Optional<Patience.Wait> wait = patience.settled(exchange).filter(any -> !exchange.isAnswered());
            watcher.settled(call(
                    exchange,
                    Optional.of(exchange.fate()),
                    wait.map(Patience.Wait::elapsed).orElseGet(exchange::latency),
                    wait.map(open -> open.excuse).orElse("")));
        }

        @Override
        public void stray(Message reply) {
            watcher.stray(number, reply);
        }
    }
}
