package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.wire.Origin;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** The server behind a reverse proxy, which takes whatever bytes the client sends. */
public final class Upstream {
    private final URI url;
    private final Origin origin;
    private final Dialer dialer;

    public Upstream(HttpTarget target, Duration timeout) {
        if (target.url().contains(HttpTarget.PORT)) {
            throw new IllegalArgumentException("The proxy starts no server, so the URL needs a real port.");
        }
        if (!target.allHeaders().fields().isEmpty()) {
            throw new IllegalArgumentException(
                    "The proxy adds no credentials, since any local program could use them. Give them to the client.");
        }
        this.url = target.uriWithPort(0);
        this.origin = Origin.of(url).orElseThrow();
        // Only a tunnel leaves the requests as they are.
        this.dialer =
                new Dialer(origin, origin.secure() ? HttpProxy.to(origin, System.getenv()) : Optional.empty(), timeout);
    }

    public URI url() {
        return url;
    }

    public Origin origin() {
        return origin;
    }

    /** The value of a Host header that names it. */
    public String host() {
        return origin.authority();
    }

    public Socket dial() throws IOException {
        return dialer.dial(socket -> {}).socket();
    }
}
