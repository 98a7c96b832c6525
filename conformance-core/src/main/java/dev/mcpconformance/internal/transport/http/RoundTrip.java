package dev.mcpconformance.internal.transport.http;

import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Label;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response. It is made again only where the server's response asks for that, with a redirect, status
 * 429, or status 401 for a token that can be renewed. On a connection that breaks it never is, since the server may have acted on it.
 */
final class RoundTrip {
    private static final int MOST_REDIRECTS = 5;

    /** A token that lives for a second may be over when it arrives. */
    private static final int MOST_RENEWALS = 2;

    private static final Duration STARVING = Duration.ofMillis(400);

    private final HttpSite site;
    private final Requests client;
    private final HttpRequest request;
    private final CountDownLatch written = new CountDownLatch(1);
    private final CountDownLatch aborted = new CountDownLatch(1);
    private Runnable hangUp = () -> {};
    private @Nullable Line line;
    private Line.@Nullable Head head;
    private long askedNanos;
    private long readUntil = Long.MAX_VALUE;

    RoundTrip(HttpSite site, Requests client, HttpRequest request) {
        this.site = site;
        this.client = client;
        this.request = request;
    }

    HttpRequest request() {
        return request;
    }

    /** Sends the request, and returns when the head of its response has come. */
    HttpResponse open(Consumer<Event> sink) throws IOException {
        URI uri = request.uri();
        for (int redirects = 0, refusals = 0, renewals = 0; ; ) {
            awaitTurn(sink);
            HttpRequest sent = site.credentials().upToDate(request, sink).to(uri);
            Line.Head answer = send(sent);
            head = answer;
            if (answer.status() != 429) {
                site.rateLimit().endStreak();
            }
            client.cookies().learn(uri, answer.headers());
            URI from = uri;
            Optional<URI> moved = answer.headers()
                    .get("Location")
                    .filter(location -> answer.status() == 307
                            || answer.status() == 308
                            || (answer.status() / 100 == 3 && request.method().equals("GET")))
                    .flatMap(location -> site.origin().resolve(from, location));
            if (moved.isPresent() && redirects++ < MOST_REDIRECTS) {
                uri = moved.get();
                if (request.purpose() == HttpRequest.Purpose.MESSAGE && !site.isFound()) {
                    site.moved(from, uri);
                }
            } else {
                boolean mayPassNow = switch (answer.status()) {
                    case 401 -> renewals++ < MOST_RENEWALS && site.credentials().renewAfter(sent, sink);
                    case 429 -> isWorthRepeating(++refusals) && site.rateLimit().pauseFor(answer.headers());
                    default -> false;
                };
                if (!mayPassNow || isWrittenByTheUser()) {
                    return new HttpResponse(request, answer.status(), answer.headers());
                }
            }
            requireNonNull(line).close();
        }
    }

    /** Such a call may be allowed only once, and no status proves that it never ran. */
    private boolean isWrittenByTheUser() {
        return request.body().filter(frame -> frame.isSentBy(Label.WRITTEN)).isPresent();
    }

    /** A server may allow each client only so many streams, which is no reason to pause the run. */
    private boolean isWorthRepeating(int refusals) {
        return request.purpose() == HttpRequest.Purpose.LISTEN
                ? request.isOnTrial() && refusals == 1
                : client.waitsOutRateLimit(request);
    }

    private void awaitTurn(Consumer<Event> sink) throws IOException {
        for (long wait; (wait = site.rateLimit().resumeNanos() - System.nanoTime()) > 0; ) {
            sink.accept(new Event.Paused(site.rateLimit().resumeNanos(), true, System.nanoTime()));
            if (isAbortedWithin(Duration.ofNanos(wait))) {
                throw new InterruptedIOException();
            }
        }
    }

    private Line.Head send(HttpRequest sent) throws IOException {
        Optional<Line> idle = site.idleLines().take();
        Line taken = idle.isPresent() ? idle.get() : site.dialer().dial(socket -> onAbort(() -> Dialer.close(socket)));
        line = taken;
        onAbort(taken::close);
        askedNanos = System.nanoTime();
        try {
            return exchange(taken, sent);
        } catch (IOException e) {
            taken.close();
            throw e;
        }
    }

    private Line.Head exchange(Line taken, HttpRequest sent) throws IOException {
        try {
            site.dialer().send(taken, sent, client.cookies());
        } catch (IOException refusedEarly) {
            // A server that refuses a large body may answer and hang up before it has all of it.
            return taken.receiveHead();
        }
        written.countDown();
        do {
            if (request.body().isEmpty() || taken.awaitResponse(STARVING)) {
                return taken.receiveHead();
            }
        } while (!site.idleLines().beginStarving(STARVING));
        try {
            if (taken.awaitResponse(STARVING.dividedBy(4))) {
                // It came as soon as the idle connections were gone, so they were in its way.
                site.idleLines().close();
            }
            return taken.receiveHead();
        } finally {
            site.idleLines().endStarving();
        }
    }

    /** Reads the body until it ends, and says how it did. */
    HttpEvent.End read(ObjIntConsumer<byte[]> reader) {
        Line taken = requireNonNull(line);
        boolean reusable = false;
        try {
            InputStream body = taken.body(requireNonNull(head));
            byte[] chunk = new byte[8 << 10];
            for (int length = body.read(chunk); length >= 0; length = body.read(chunk)) {
                reader.accept(chunk, length);
                if (readUntil != Long.MAX_VALUE) {
                    long left = TimeUnit.NANOSECONDS.toMillis(readUntil - System.nanoTime());
                    if (left <= 0) {
                        return HttpEvent.End.CLOSED_BY_CLIENT;
                    }
                    taken.limitReads(Duration.ofMillis(left));
                }
            }
            reusable = taken.isReusable();
            taken.limitReads(Duration.ZERO);
            return HttpEvent.End.COMPLETE;
        } catch (IOException e) {
            reusable = false;
            return isAborted() || e instanceof SocketTimeoutException
                    ? HttpEvent.End.CLOSED_BY_CLIENT
                    : HttpEvent.End.BROKEN;
        } finally {
            release(taken, reusable);
        }
    }

    /** Called while reading, to give the rest of the body only so long. */
    void readAtMost(Duration more) {
        readUntil = Math.min(readUntil, System.nanoTime() + more.toNanos());
    }

    private synchronized void release(Line taken, boolean reusable) {
        hangUp = () -> {};
        if (reusable && !isAborted()) {
            site.idleLines().put(taken, askedNanos);
        } else {
            taken.close();
        }
    }

    private synchronized void onAbort(Runnable action) {
        hangUp = action;
        if (isAborted()) {
            action.run();
        }
    }

    /** Any thread may call this. */
    synchronized void abort() {
        aborted.countDown();
        written.countDown();
        hangUp.run();
    }

    boolean isAborted() {
        return aborted.getCount() == 0;
    }

    boolean isAbortedWithin(Duration wait) {
        return Daemons.await(aborted, wait) || Thread.currentThread().isInterrupted();
    }

    void awaitWritten(Duration most) {
        Daemons.await(written, most);
    }
}
