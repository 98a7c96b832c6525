package dev.mcpconformance.internal.trace;

import dev.mcpconformance.internal.recording.RecordingWriter;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.transport.http.Upstream;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A reverse proxy on loopback. Each client's socket gets one of its own to the server, and bytes pass as they come. */
public final class Proxy implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int BACKLOG = 1024;

    /** Where OAuth sends client secrets and gets tokens. Such exchanges pass, and are not recorded. */
    private static final Pattern SIGN_IN = Pattern.compile("(?i).*(register|token|oauth|authorize).*");

    private final URI url;
    private final Upstream upstream;
    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();

    private Proxy(Upstream upstream, ServerSocket listener) {
        this.url = upstream.url();
        this.upstream = upstream;
        this.listener = listener;
    }

    /** Takes the port, or a free one for 0. */
    public static Proxy listen(Upstream upstream, int port) {
        try {
            ServerSocket listener =
                    new ServerSocket(port, BACKLOG, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
            if (upstream.origin().isLoopback() && upstream.origin().port() == listener.getLocalPort()) {
                listener.close();
                throw new IllegalArgumentException(
                        "--listen and --url have the same port, so the proxy would call itself.");
            }
            return new Proxy(upstream, listener);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot listen on " + LOOPBACK + ":" + port + ": " + e.getMessage() + ".", e);
        }
    }

    /** What to give the client in place of the server's URL. Paths and queries pass unchanged. */
    public String address() {
        return "http://" + LOOPBACK + ":" + listener.getLocalPort() + url.getRawPath()
                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
    }

    /** Returns when the proxy is closed, after closing every connection. */
    public void serve(RecordingWriter recorder) {
        while (!listener.isClosed()) {
            try {
                Link link = new Link(this, listener.accept(), recorder.newConnection());
                links.add(link);
                Daemons.start("requests", link::relayRequests);
            } catch (IOException e) {
                // Either it was closed, or sockets are scarce for now.
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
        }
        links.forEach(Link::leave);
    }

    Socket dial() throws IOException {
        return upstream.dial();
    }

    void forget(Link link) {
        links.remove(link);
    }

    /**
     * A Host that names this proxy becomes the server's. Any other stays, as does every Origin, so that a page which
     * reaches the proxy by DNS rebinding meets the server's own checks.
     */
    String addressedToServer(HttpHead request) {
        boolean namesProxy = Stream.of(LOOPBACK, "localhost")
                .anyMatch(host -> request.header("Host").equals(host + ":" + listener.getLocalPort()));
        return namesProxy ? request.withHost(upstream.host()) : request.text();
    }

    /** The endpoint of HTTP+SSE has a path of the server's choosing, so other JSON posts count too. */
    boolean isMcp(HttpHead request) {
        String path = request.target().split("\\?", 2)[0];
        boolean atUrl = path.replaceFirst("/$", "").equals(url.getRawPath().replaceFirst("/$", ""));
        return switch (request.method()) {
            case "POST" ->
                atUrl
                        || (request.header(Headers.CONTENT_TYPE).contains("json")
                                && !SIGN_IN.matcher(path).matches());
            case "GET" -> request.header("Accept").contains(HttpResponse.EVENT_STREAM);
            case "DELETE" -> atUrl;
            default -> false;
        };
    }

    void stopListening() {
        Pump.close(listener);
    }

    @Override
    public void close() {
        stopListening();
    }
}
