package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.oauth.Access;
import dev.mcpconformance.internal.oauth.AuthDiscovery;
import dev.mcpconformance.internal.oauth.Issuer;
import dev.mcpconformance.internal.oauth.Login;
import dev.mcpconformance.internal.oauth.LoginListener;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.transport.Inbox;
import dev.mcpconformance.internal.transport.Site;
import dev.mcpconformance.internal.transport.Transport;
import dev.mcpconformance.internal.transport.TransportLimits;
import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.internal.wire.Unreachable;
import dev.mcpconformance.internal.wire.Urls;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What the connections of one run share: the server's process, its sockets, and what first contact has shown. */
final class HttpSite implements Site {
    /** A server that ends closes its connections a moment before its port. */
    private static final Duration TIME_TO_CLOSE = Duration.ofMillis(50);

    private final TransportLimits limits;
    private final Credentials credentials;
    private final Fetcher fetcher;
    private final Access access;
    private final Optional<Issuer> ownIssuer;
    private final Origin origin;
    private final Optional<Launch> launch;
    private final IdleLines idleLines = new IdleLines();
    private final RateLimit rateLimit;
    private final ToolHeaders toolHeaders = new ToolHeaders();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> Daemons.create("http", work));
    private final Set<HttpTransport> open = ConcurrentHashMap.newKeySet();
    private final Thread onShutdown = Daemons.create("shutdown", this::endSessions);
    private @Nullable Dialer dialer;
    private volatile URI url;
    private volatile boolean died;
    private volatile @Nullable HttpResponse refusal;
    private volatile @Nullable TransportKind kind;

    HttpSite(HttpTarget target, TransportLimits limits) {
        int port = target.url().contains(HttpTarget.PORT) ? Launch.freePort() : 0;
        this.limits = limits;
        this.url = target.uriWithPort(port);
        this.origin = Origin.of(url).orElseThrow();
        this.ownIssuer = target.needsOwnIssuer() ? Optional.of(Issuer.start()) : Optional.empty();
        Login login = ownIssuer.map(target.login()::issuedBy).orElse(target.login());
        this.fetcher = new Fetcher(
                this, target.allHeaders(), login.authorizationServer().map(Urls::originOf));
        this.access = new Access(login, fetcher, limits.timeout());
        this.credentials = new Credentials(target.allHeaders(), access);
        this.launch = Optional.ofNullable(target.command())
                .map(command -> new Launch(
                        command,
                        word -> word.replace(HttpTarget.PORT, Integer.toString(port))
                                .replace(
                                        HttpTarget.ISSUER,
                                        login.issuer().map(Issuer::url).orElse("")),
                        limits));
        this.rateLimit = new RateLimit(limits.deadline());
        Runtime.getRuntime().addShutdownHook(onShutdown);
    }

    @Override
    public void logIn(Frame initialize, LoginListener listener) throws IOException {
        if (access.isAskedFor()) {
            ensureListening();
            access.logIn(url, initialize, listener);
        }
    }

    @Override
    public Optional<AuthDiscovery> authDiscovery() {
        if (refusal == null && isFound()) {
            return Optional.empty();
        }
        return access.discovered()
                .or(() -> Optional.ofNullable(refusal).map(response -> access.discover(url, response)));
    }

    /** What to say if this first response refuses the caller. Discovery then starts from it. */
    Optional<Unreachable> refusalIn(HttpResponse response, String body) {
        if (!Absence.refusesTheCaller(response, body)) {
            return Optional.empty();
        }
        refusal = response;
        return Optional.of(withOutput(Absence.ofCredentials(response, body, access.adviceOnRefusal())));
    }

    /** The same for a 401 in mid-run. */
    Unreachable lostAccess(HttpResponse response) {
        refusal = response;
        return Absence.lostAccess(response, access.adviceOnRefusal());
    }

    private void ensureListening() throws IOException {
        if (launch.isPresent()) {
            launch.get().ensureListening(dialer());
        }
    }

    @Override
    public Transport connect(Inbox inbox) throws IOException {
        ensureListening();
        HttpTransport transport = new HttpTransport(this, inbox);
        open.add(transport);
        return transport;
    }

    void closed(HttpTransport transport) {
        open.remove(transport);
    }

    @Override
    public TransportKind transport() {
        return Objects.requireNonNullElse(kind, TransportKind.HTTP);
    }

    /** Whether the server has been seen to speak MCP, and so which transport it has. */
    boolean isFound() {
        return kind != null;
    }

    void found(TransportKind transport) {
        kind = transport;
    }

    URI url() {
        return url;
    }

    /** Spares later requests the redirect. */
    void moved(URI from, URI to) {
        if (from.equals(url)) {
            url = to;
        }
    }

    synchronized Dialer dialer() {
        if (dialer == null) {
            dialer = new Dialer(origin, HttpProxy.to(origin, System.getenv()), limits.timeout());
        }
        return dialer;
    }

    /** How the server ended, if it no longer takes connections. */
    Optional<String> death() {
        if (launch.isEmpty()) {
            LockSupport.parkNanos(TIME_TO_CLOSE.toNanos());
        }
        Optional<String> exit = launch.flatMap(Launch::exit);
        if (dialer().isListening()) {
            return Optional.empty();
        }
        died = true;
        return exit.or(() -> Optional.of("stopped taking connections"));
    }

    @Override
    public boolean isGone() {
        return died && launch.isEmpty() && !dialer().isListening();
    }

    String output() {
        return launch.map(Launch::output).orElse("");
    }

    /** The same, with the end of the server's log, which may say why. */
    Unreachable withOutput(Unreachable absence) {
        return new Unreachable(String.valueOf(absence.getMessage()), absence.received(), output());
    }

    Access access() {
        return access;
    }

    Origin origin() {
        return origin;
    }

    Credentials credentials() {
        return credentials;
    }

    TransportLimits limits() {
        return limits;
    }

    IdleLines idleLines() {
        return idleLines;
    }

    RateLimit rateLimit() {
        return rateLimit;
    }

    ToolHeaders toolHeaders() {
        return toolHeaders;
    }

    void inBackground(Runnable work) {
        try {
            threads.execute(work);
        } catch (RejectedExecutionException runIsOver) {
            // Nobody waits for it any more.
        }
    }

    private void endSessions() {
        List.copyOf(open).forEach(HttpTransport::close);
    }

    @Override
    public void close() {
        endSessions();
        threads.shutdownNow();
        idleLines.close();
        launch.ifPresent(Launch::end);
        access.close();
        ownIssuer.ifPresent(Issuer::close);
        Daemons.removeShutdownHook(onShutdown);
    }
}
