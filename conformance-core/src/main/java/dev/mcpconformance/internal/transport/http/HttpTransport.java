package dev.mcpconformance.internal.transport.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.transport.Delivery;
import dev.mcpconformance.internal.transport.Inbox;
import dev.mcpconformance.internal.transport.Transport;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpRequest.Purpose;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Unreachable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** One client of a server over HTTP: a session, or in 2026-07-28 just a series of POSTs. */
public final class HttpTransport implements Transport {
    private static final Duration FAREWELL = Duration.ofSeconds(3);
    private static final Duration BEFORE_RESUMING = Duration.ofMillis(50);
    private static final Duration BEFORE_REOPENING = Duration.ofSeconds(1);
    private static final Duration ENDPOINT_AFTER_400 = Duration.ofSeconds(2);

    private final HttpSite site;
    private final Inbox inbox;
    private final Requests requests;
    private final Outbox outbox;
    private final Set<Call> calls = ConcurrentHashMap.newKeySet();
    private final Set<JsonNode> cancelled = ConcurrentHashMap.newKeySet();
    private final AtomicInteger lingering = new AtomicInteger();
    private final AtomicBoolean ending = new AtomicBoolean();
    private final AtomicBoolean ended = new AtomicBoolean();
    private final CountDownLatch farewellsSaid = new CountDownLatch(1);
    private volatile long pausedUntil = System.nanoTime();
    private volatile boolean hungUp;

    HttpTransport(HttpSite site, Inbox inbox) {
        this.site = site;
        this.inbox = inbox;
        this.requests = new Requests(site);
        this.outbox = new Outbox(site.limits().timeout());
        if (site.transport() == TransportKind.SSE) {
            outbox.add(() -> reporting(() -> {
                if (!openLegacyStream(site.limits().timeout())) {
                    end(site.death().orElse("opened no event stream"));
                }
            }));
        }
    }

    public Requests requests() {
        return requests;
    }

    @Override
    public void send(List<Frame> frames, Delivery delivery) {
        inbox.track().ifPresent(track -> frames.forEach(frame -> track.sent(frame, frame.bytes())));
        if (frames.size() == 1) {
            outbox.addAlone(() -> post(frames.get(0)));
        } else {
            outbox.addTogether(frames, this::post);
        }
    }

    /** Sends a request that a check has made, after all that was sent before. */
    public void send(HttpRequest request) {
        outbox.add(() ->
                start(request, request.json().path("id"), endpoint -> {}).trip().awaitWritten(FAREWELL));
    }

    /** Closes every socket once what was sent is on its way, as a client does that crashes. The session stays. */
    public void drop() {
        outbox.add(this::hangUp);
    }

    /** Closes the socket of one request, and does not resume it. */
    public void drop(HttpRequest request) {
        outbox.add(() -> calls.stream()
                .filter(call -> call.request() == request)
                .forEach(call -> call.trip().abort()));
    }

    /** Whether the server limits the rate so much that the kit has stopped waiting for it. */
    public boolean isRateLimited() {
        return site.rateLimit().isSpent();
    }

    private Optional<Call> post(Frame frame) {
        JsonNode message = frame.json();
        String method = message.path("method").asText();
        if (hungUp
                || (method.equals("notifications/cancelled")
                        && cancel(message.path("params").path("requestId")))) {
            return Optional.empty();
        }
        Call call = start(
                requests.post(frame),
                message.has("method") ? message.path("id") : MissingNode.getInstance(),
                endpoint -> {});
        if (method.equals("notifications/initialized")
                && call.request().purpose() == Purpose.MESSAGE
                && requests.opensGetStream()) {
            site.inBackground(() -> {
                if (call.awaitEnd(site.limits().timeout()) && !hungUp) {
                    start(requests.listen(), MissingNode.getInstance(), endpoint -> {});
                }
            });
        }
        return Optional.of(call);
    }

    /** Returns true if closing the response was all that it took, as in 2026-07-28. */
    private boolean cancel(JsonNode id) {
        List<Call> open = calls.stream()
                .filter(call -> !id.isMissingNode() && call.awaitedId().equals(id) && !call.awaitAnswer(Duration.ZERO))
                .toList();
        if (!open.isEmpty()) {
            cancelled.add(id);
        }
        if (!requests.isStateless()) {
            return false;
        }
        open.forEach(call -> call.trip().abort());
        return !open.isEmpty();
    }

    private Call start(HttpRequest request, JsonNode awaitedId, Consumer<String> endpoints) {
        return start(new Call(site, requests, request, awaitedId, lingering, inbox.track()), endpoints);
    }

    private Call start(Call call, Consumer<String> endpoints) {
        HttpRequest request = call.request();
        calls.add(call);
        if (hungUp && request.purpose() != Purpose.END_SESSION) {
            call.trip().abort();
        }
        inbox.put(new HttpEvent.Requested(request, System.nanoTime()));
        site.inBackground(() -> {
            try {
                reporting(() -> run(call, endpoints));
            } finally {
                calls.remove(call);
                call.end();
            }
        });
        return call;
    }

    private void run(Call call, Consumer<String> endpoints) {
        if (!site.isFound() && call.request().purpose() == Purpose.MESSAGE) {
            makeFirstContact(call);
            return;
        }
        call.run(
                event -> {
                    tellWiderTrouble(call, event);
                    if (!(event instanceof Event.Received received && received.isRepeated())) {
                        deliver(event);
                    }
                },
                endpoints);
        if (call.trip().isAborted()) {
            return;
        }
        if (call.request().purpose() == Purpose.LEGACY_STREAM
                && !call.request().isOnTrial()
                && requests.hasLegacyEndpoint()) {
            end(site.death().orElse("closed the event stream"));
        }
        resumeIfDue(call);
    }

    /** Comes before the event, so that nobody takes a lost token or a dead server for the fault of one request. */
    private void tellWiderTrouble(Call call, Event event) {
        if (call.request().body().isEmpty()) {
            return;
        }
        if (event instanceof HttpEvent.Responded responded
                && responded.response().status() == 401
                && !call.request().isOnTrial()) {
            inbox.put(new Event.Barred(site.lostAccess(responded.response()), System.nanoTime()));
        } else if (event instanceof HttpEvent.Finished finished
                && finished.end() == HttpEvent.End.BROKEN
                && !call.hasReply()) {
            site.death().ifPresent(this::end);
        }
    }

    private void makeFirstContact(Call call) {
        FirstContact contact = new FirstContact(site, this::deliver);
        call.run(contact, endpoint -> {});
        if (!site.isFound() && FirstContact.suggestsLegacy(call)) {
            boolean likely = call.response().orElseThrow().status() != 400 && !call.hasMessage();
            if (openLegacyStream(likely ? site.limits().timeout() : ENDPOINT_AFTER_400)) {
                site.found(TransportKind.SSE);
                call.setAside();
                inbox.put(new HttpEvent.Finished(
                        call.request(), HttpEvent.End.CLOSED_BY_CLIENT, "", false, System.nanoTime()));
                call.request().body().ifPresent(this::post);
                return;
            }
        }
        contact.conclude(call);
        resumeIfDue(call);
    }

    /** Returns whether the stream has named its endpoint. */
    private boolean openLegacyStream(Duration wait) {
        CountDownLatch settled = new CountDownLatch(1);
        AtomicReference<String> named = new AtomicReference<>();
        Call stream = start(requests.legacyStream(), MissingNode.getInstance(), endpoint -> {
            named.set(endpoint);
            settled.countDown();
        });
        site.inBackground(() -> {
            stream.awaitEnd(wait);
            settled.countDown();
        });
        Daemons.await(settled, wait);
        String endpoint = named.get();
        if (endpoint != null) {
            requests.useLegacyEndpoint(
                    site.origin().resolve(site.url(), endpoint).orElseThrow(() -> Absence.foreignEndpoint(endpoint)));
            return true;
        }
        stream.trip().abort();
        stream.awaitEnd(FAREWELL);
        if (!site.isFound() && !hungUp && !wait.equals(ENDPOINT_AFTER_400)) {

            stream.response()
                    .flatMap(response ->
                            site.refusalIn(response, stream.body()).or(() -> Absence.ofStream(response, stream.body())))
                    .ifPresent(absence -> {
                        throw absence;
                    });
        }
        return false;
    }

    /** A server may close a stream before its reply, or its GET stream at any time. Once it has sent an event id, the client asks for the rest. */
    private void resumeIfDue(Call call) {
        boolean isOwnStream = call.request().body().isEmpty()
                && call.awaitedId().isMissingNode()
                && call.request().purpose() != Purpose.LEGACY_STREAM;
        boolean due = (isOwnStream || (!call.hasReply() && !call.awaitedId().isMissingNode()))
                && !call.request().isOnTrial()
                && !requests.isStateless()
                && call.response().filter(HttpResponse::isEventStream).isPresent();
        if (due
                && call.lastEventId().isPresent()
                && !call.trip().isAbortedWithin(pauseAfter(call, isOwnStream))
                && !cancelled.contains(call.awaitedId())) {
            Call next = new Call(
                    site,
                    requests,
                    requests.resume(call.lastEventId().get()),
                    call.awaitedId(),
                    lingering,
                    inbox.track());
            next.continueFrom(call);
            start(next, endpoint -> {});
        }
    }

    /** The GET stream has no reply to end its polling, so a retry of 0 must not make that a busy loop. */
    private static Duration pauseAfter(Call call, boolean isOwnStream) {
        return isOwnStream
                ? call.retry()
                        .filter(retry -> retry.compareTo(BEFORE_RESUMING) >= 0)
                        .orElse(BEFORE_REOPENING)
                : call.retry().orElse(BEFORE_RESUMING);
    }

    private void deliver(Event event) {
        if (event instanceof HttpEvent.Responded) {
            LockSupport.parkNanos(pausedUntil - System.nanoTime());
        }
        inbox.put(event);
    }

    private void reporting(Runnable work) {
        try {
            work.run();
        } catch (LimitExceeded | OutOfMemoryError e) {
            inbox.put(new Event.Overflowed(LimitExceeded.behind(e), System.nanoTime()));
        } catch (Unreachable absence) {
            inbox.put(new Event.Barred(absence, System.nanoTime()));
        }
    }

    @Override
    public void pauseReading(Duration pause) {
        pausedUntil = System.nanoTime() + pause.toNanos();
    }

    @Override
    public boolean holdsUnterminatedMessage() {
        return false;
    }

    @Override
    public String stderr() {
        return site.output();
    }

    @Override
    public void endInput() {
        outbox.add(this::leave);
    }

    @Override
    public void close() {
        outbox.close();
        leave();
        boolean interrupted = Thread.interrupted();
        Daemons.await(farewellsSaid, FAREWELL);
        calls.forEach(call -> call.trip().abort());
        site.closed(this);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Closes the streams, and ends the sessions that the server has opened. */
    private void leave() {
        if (ending.getAndSet(true)) {
            return;
        }
        site.inBackground(() -> {
            List<Call> open = List.copyOf(calls);
            hangUp();
            open.forEach(call -> call.awaitEnd(Duration.ofMillis(20)));
            requests.farewells().stream()
                    .map(request -> start(request, MissingNode.getInstance(), endpoint -> {}))
                    .toList()
                    .forEach(call -> call.awaitEnd(FAREWELL));
            farewellsSaid.countDown();
            end("was left by the client");
        });
    }

    private void hangUp() {
        hungUp = true;
        calls.stream()
                .filter(call -> call.request().purpose() != Purpose.END_SESSION)
                .forEach(call -> call.trip().abort());
    }

    private void end(String how) {
        if (!ended.getAndSet(true)) {
            inbox.put(new Event.Ended(how, site.output(), System.nanoTime()));
        }
    }
}
