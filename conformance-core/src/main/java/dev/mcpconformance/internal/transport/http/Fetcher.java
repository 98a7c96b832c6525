package dev.mcpconformance.internal.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.oauth.Web;
import dev.mcpconformance.internal.wire.Document;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.HttpRequest.Purpose;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.internal.wire.Urls;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Makes the requests that are no part of a session. It has a way to two origins at most, so nothing can lead it to a third. */
final class Fetcher implements Web {
    private static final int MOST_REDIRECTS = 5;
    private static final int LARGEST_BODY = 1 << 20;

    private final HttpSite site;
    private final Headers given;
    private final Optional<Origin> authorizationServer;

    /** Many checks ask for the same documents, and none waits for one that has timed out. */
    private final Set<URI> silent = ConcurrentHashMap.newKeySet();

    /** The headers that were {@code given} go only to the server's own origin, and the Authorization header not even there. */
    Fetcher(HttpSite site, Headers given, Optional<Origin> authorizationServer) {
        this.site = site;
        this.given = given.without(Headers.AUTHORIZATION);
        this.authorizationServer = authorizationServer;
    }

    @Override
    public boolean mayContact(URI url) {
        return isOwn(url) || (authorizationServer.isPresent() && Origin.of(url).equals(authorizationServer));
    }

    private boolean isOwn(URI url) {
        return Origin.of(url).filter(site.origin()::equals).isPresent();
    }

    @Override
    public Document get(URI url) {
        return send(new HttpRequest(
                isOwn(url) ? Purpose.DOCUMENT : Purpose.FOREIGN_DOCUMENT, url, accepting(HttpResponse.JSON), null));
    }

    @Override
    public Document post(URI url, Headers headers, String body) {
        return send(
                new HttpRequest(Purpose.OAUTH, url, accepting(HttpResponse.JSON).withAll(headers), Frame.of(body)));
    }

    @Override
    public HttpResponse openWithoutToken(Frame initialize) {
        Document answer = toTheEndpoint(initialize, Headers.NONE);
        answer.response()
                .headers()
                .get(Headers.SESSION_ID)
                .ifPresent(id -> send(new HttpRequest(
                        Purpose.END_SESSION, site.url(), Requests.OF_ANY_REQUEST.with(Headers.SESSION_ID, id), null)));
        if (!Absence.refusesTheCaller(answer.response(), answer.body())) {
            Absence.of(
                            answer.response(),
                            answer.body(),
                            answer.response().isEventStream() || answer.json().has("jsonrpc"))
                    .ifPresent(absence -> {
                        throw absence;
                    });
        }
        return answer.response();
    }

    @Override
    public int statusOfAPing(String token) {
        return toTheEndpoint(
                        Frame.of("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}"),
                        Headers.NONE.with(Headers.AUTHORIZATION, "Bearer " + token))
                .status();
    }

    /** The POST or, if the URL takes none, the GET of HTTP+SSE. */
    private Document toTheEndpoint(Frame message, Headers headers) {
        Document answer =
                send(new HttpRequest(Purpose.MESSAGE, site.url(), Requests.OF_A_POST.withAll(headers), message));
        if (answer.status() != 404 && answer.status() != 405) {
            return answer;
        }
        Document stream = send(new HttpRequest(
                Purpose.LEGACY_STREAM,
                site.url(),
                accepting(HttpResponse.EVENT_STREAM).withAll(headers),
                null));
        return stream.status() == 401 || stream.response().isEventStream() ? stream : answer;
    }

    private static Headers accepting(String type) {
        return Requests.OF_ANY_REQUEST.with("Accept", type);
    }

    /** Follows redirects, and waits out a rate limit. */
    private Document send(HttpRequest request) {
        RateLimit rateLimit = new RateLimit(site.limits().deadline());
        URI url = request.uri();
        for (int redirects = 0; ; ) {
            Document answer = exchange(request.to(url));
            Optional<URI> next = answer.redirect().filter(target -> mayFollow(answer, target));
            if (next.isPresent() && redirects++ < MOST_REDIRECTS) {
                url = next.get();
            } else if (answer.response().isRateLimit()
                    && rateLimit.pauseFor(answer.response().headers())) {
                LockSupport.parkNanos(rateLimit.resumeNanos() - System.nanoTime());
            } else {
                return answer;
            }
        }
    }

    /** Only a plain document may be fetched from the other origin, since any other request may hold a credential. */
    private boolean mayFollow(Document answer, URI target) {
        HttpRequest request = answer.response().request();
        if (request.purpose() == Purpose.DOCUMENT || request.purpose() == Purpose.FOREIGN_DOCUMENT) {
            return mayContact(target);
        }
        return Origin.of(target).equals(Origin.of(request.uri()))
                && (answer.status() == 307
                        || answer.status() == 308
                        || request.method().equals("GET"));
    }

    private Document exchange(HttpRequest request) {
        if (!mayContact(request.uri())) {
            throw new IllegalStateException("The origin of a request was not checked");
        }
        boolean isOwn = isOwn(request.uri());
        Origin origin = Urls.originOf(request.uri());
        Dialer dialer = isOwn
                ? site.dialer()
                : new Dialer(
                        origin,
                        HttpProxy.to(origin, System.getenv()),
                        site.limits().timeout());
        HttpRequest sent = new HttpRequest(
                isOwn || request.purpose() != Purpose.DOCUMENT ? request.purpose() : Purpose.FOREIGN_DOCUMENT,
                request.uri(),
                (isOwn ? given : Headers.NONE).withAll(request.headers()),
                request.body().orElse(null));
        try {
            return exchange(dialer, sent);
        } catch (IOException e) {
            if (isOwn && sent.purpose() == Purpose.DOCUMENT) {
                return Document.unanswered(sent);
            }
            throw isOwn
                    ? site.withOutput(Absence.of(e, dialer.firstHop()))
                    : Absence.ofAuthorizationServer(e, origin, dialer.firstHop());
        }
    }

    private Document exchange(Dialer dialer, HttpRequest request) throws IOException {
        if (silent.contains(request.uri())) {
            throw new SocketTimeoutException();
        }
        Duration wait = request.purpose() == Purpose.MESSAGE
                ? site.limits().startupTimeout()
                : site.limits().timeout();
        Line line = dialer.dial(socket -> {});
        // A limit on each read would let a response that drips go on for ever.
        CompletableFuture<Void> overdue = CompletableFuture.runAsync(
                line::close, CompletableFuture.delayedExecutor(wait.toNanos(), TimeUnit.NANOSECONDS, Runnable::run));
        long start = System.nanoTime();
        try {
            dialer.send(line, request, new Cookies(Urls.originOf(request.uri())));
            Line.Head head = line.receiveHead();
            HttpResponse response = new HttpResponse(request, head.status(), head.headers());
            InputStream body = line.body(head);
            if (response.isEventStream()) {
                awaitAnEvent(line, body);
                return Document.of(response, "");
            }
            return Document.of(response, new String(body.readNBytes(LARGEST_BODY), UTF_8));
        } catch (IOException e) {
            if (System.nanoTime() - start < wait.toNanos()) {
                throw e;
            }
            silent.add(request.uri());
            throw new SocketTimeoutException();
        } finally {
            overdue.cancel(false);
            line.close();
        }
    }

    /** A server may take it badly if its client is gone before it has written anything. */
    private static void awaitAnEvent(Line line, InputStream stream) {
        try {
            line.limitReads(Duration.ofSeconds(1));
            var unused = stream.read();
        } catch (IOException silentOrGone) {
            // Only the head was asked for.
        }
    }
}
