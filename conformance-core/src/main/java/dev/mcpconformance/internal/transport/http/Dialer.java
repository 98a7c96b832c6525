package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import dev.mcpconformance.internal.wire.Origin;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** Opens connections to one origin, through a proxy and TLS where they are called for. */
final class Dialer {
    private final Origin origin;
    private final Optional<HttpProxy> proxy;
    private final int timeoutMillis;

    Dialer(Origin origin, Optional<HttpProxy> proxy, Duration timeout) {
        this.origin = origin;
        this.proxy = proxy;
        this.timeoutMillis = (int) Math.min(Integer.MAX_VALUE, Math.max(1, timeout.toMillis()));
    }

    /** Tells {@code opened} of each socket before it connects, so that the wait can be cut short. */
    Line dial(Consumer<Socket> opened) throws IOException {
        Socket raw = connect(opened);
        try {
            if (!origin.secure()) {
                return new Line(raw, raw);
            }
            raw.setSoTimeout(timeoutMillis);
            if (proxy.isPresent()) {
                tunnel(raw, proxy.get());
            }
            Socket secured = Tls.over(raw, origin);
            raw.setSoTimeout(0);
            return new Line(raw, secured);
        } catch (IOException | RuntimeException e) {
            close(raw);
            throw e;
        }
    }

    /** Whether the origin, or its proxy, takes a connection. */
    boolean isListening() {
        try {
            close(connect(socket -> {}));
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    void send(Line line, HttpRequest request, Cookies cookies) throws IOException {
        URI uri = request.uri();
        Optional<HttpProxy> forwarder = proxy.filter(any -> !origin.secure());
        Headers headers = Headers.NONE
                .with("Host", origin.authority())
                .withAll(forwarder.map(HttpProxy::headers).orElse(Headers.NONE))
                .withAll(cookies.addTo(request.headers(), uri));
        line.send(
                request.method(),
                (forwarder.isPresent() ? origin.toString() : "") + Origin.target(uri),
                headers,
                request.body().map(Frame::bytes));
    }

    /** Names what the kit connects to, for a message. */
    String firstHop() {
        return proxy.map(via -> "the proxy " + via.address().authority()).orElse(origin.host() + ":" + origin.port());
    }

    private Socket connect(Consumer<Socket> opened) throws IOException {
        Origin hop = proxy.map(HttpProxy::address).orElse(origin);
        IOException failure = new ConnectException();
        for (InetAddress address : InetAddress.getAllByName(hop.bareHost())) {
            // Only a channel can tell, without waiting, whether the other end has closed.
            Socket socket = SocketChannel.open().socket();
            opened.accept(socket);
            try {
                socket.setTcpNoDelay(true);
                socket.connect(new InetSocketAddress(address, hop.port()), timeoutMillis);
                return socket;
            } catch (IOException e) {
                close(socket);
                failure = e;
            }
        }
        throw failure;
    }

    private void tunnel(Socket raw, HttpProxy via) throws IOException {
        String destination = origin.host() + ":" + origin.port();
        Line line = new Line(raw, raw);
        line.send("CONNECT", destination, via.headers().with("Host", destination), Optional.empty());
        int status = line.receiveHead().status();
        if (status / 100 != 2) {
            throw Absence.proxyRefused(status);
        }
    }

    static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // It is closed either way.
        }
    }
}
