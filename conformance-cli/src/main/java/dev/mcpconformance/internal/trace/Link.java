package dev.mcpconformance.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcpconformance.internal.recording.Fact;
import dev.mcpconformance.internal.recording.Source;
import dev.mcpconformance.internal.recording.Track;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.wire.HttpEvent;
import dev.mcpconformance.internal.wire.Unreachable;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One client's socket and its twin to the server, with a thread for each direction. What is not HTTP passes unread. */
final class Link {
    /** A request that awaits its response. It has no track if it is not MCP. */
    private record Pending(HttpHead head, Optional<Track> track) {
        void note(Fact fact) {
            track.ifPresent(recorded -> recorded.note(fact));
        }
    }

    private final Proxy proxy;
    private final Socket client;
    private final Track connection;
    private final Queue<Pending> pending = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Socket server;
    private volatile boolean clientLeft;

    Link(Proxy proxy, Socket client, Track connection) {
        this.proxy = proxy;
        this.client = client;
        this.connection = connection;
    }

    void relayRequests() {
        try {
            client.setTcpNoDelay(true);
            Relay requests = new Relay(client.getInputStream(), OutputStream.nullOutputStream());
            try {
                while (relayRequest(requests)) {
                    requests.flush();
                }
            } catch (ProtocolException | EOFException unreadable) {
                // The server is to see it all the same.
            }
            requests.drain();
            hangUp();
            Socket twin = server;
            if (twin == null) {
                close();
            } else {
                twin.shutdownOutput();
            }
        } catch (Relay.SinkClosed serverLeft) {
            // Its response may still be on the way, and the other thread closes the link after it.
        } catch (IOException e) {
            leave();
        }
    }

    /** Returns whether another request may follow. */
    private boolean relayRequest(Relay requests) throws IOException {
        String text = requests.takeHead();
        Optional<HttpHead> parsed = HttpHead.ofRequest(text);
        if (text.isEmpty()) {
            return false;
        }
        Optional<String> failure = connect(requests);
        if (parsed.isEmpty()) {
            requests.pass(text);
            return false;
        }
        HttpHead head = parsed.get();
        Pending request = new Pending(
                head,
                Optional.of(head)
                        .filter(proxy::isMcp)
                        .map(mcp -> connection.request(mcp.method(), mcp.target(), mcp.headers(), false)));
        HttpBody body = HttpBody.ofRequest(requests, head);
        pending.add(request);
        if (body.isEmpty()) {
            // The response may come as soon as the head has passed.
            request.note(new Fact.Sent());
            requests.pass(proxy.addressedToServer(head));
        } else {
            requests.pass(proxy.addressedToServer(head));
            body.copyTo(request.track(), Source.CLIENT);
            request.note(new Fact.Sent());
        }
        if (failure.isPresent()) {
            refuse(failure.get());
        }
        return failure.isEmpty();
    }

    /** Returns why the server cannot be reached. */
    private Optional<String> connect(Relay requests) {
        try {
            if (server == null) {
                Socket twin = proxy.dial();
                server = twin;
                requests.connect(twin.getOutputStream());
                Relay responses = new Relay(twin.getInputStream(), client.getOutputStream());
                Daemons.start("responses", () -> relayResponses(responses));
            }
            return Optional.empty();
        } catch (IOException | Unreachable e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private void refuse(String reason) throws IOException {
        finishAll(new Fact.Undelivered(reason));
        String text = Kit.NAME + " trace cannot reach the server: " + reason + "\n";
        client.getOutputStream()
                .write(("HTTP/1.1 502 Bad Gateway\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n" + text)
                        .getBytes(UTF_8));
        client.shutdownOutput();
    }

    private void relayResponses(Relay responses) {
        String reason = "the connection was closed";
        try {
            try {
                while (relayResponse(responses)) {
                    responses.flush();
                }
            } catch (ProtocolException unreadable) {
                reason = String.valueOf(unreadable.getMessage());
            }
            responses.drain();
        } catch (Relay.SinkClosed e) {
            hangUp();
        } catch (IOException e) {
            reason = String.valueOf(e.getMessage());
        }
        finishAll(
                clientLeft
                        ? new Fact.Finished(HttpEvent.End.CLOSED_BY_CLIENT, "")
                        : new Fact.Finished(HttpEvent.End.BROKEN, reason));
        close();
    }

    /** Returns whether another response may follow. */
    private boolean relayResponse(Relay responses) throws IOException {
        String text = responses.takeHead();
        HttpHead head = HttpHead.ofResponse(text).orElse(null);
        Pending request = pending.peek();
        if (head == null || request == null || head.status() < 200) {
            responses.pass(text);
            return head != null && request != null && head.status() != 101;
        }
        request.track().ifPresent(track -> track.response(head.status(), head.headers()));
        responses.pass(text);
        boolean untilClose = false;
        if (head.status() != 204
                && head.status() != 304
                && !request.head().method().equals("HEAD")) {
            HttpBody body = HttpBody.ofResponse(responses, head);
            untilClose = body.lastsUntilClose();
            body.copyTo(request.track(), Source.SERVER);
        }
        if (pending.remove(request)) {
            request.note(new Fact.Finished(clientLeft ? HttpEvent.End.CLOSED_BY_CLIENT : HttpEvent.End.COMPLETE, ""));
        }
        return !untilClose;
    }

    /** The client may still read, so the link stays until the server closes its side. */
    private void hangUp() {
        clientLeft = true;
        pending.forEach(request -> request.note(new Fact.HungUp("closed the connection")));
    }

    void leave() {
        hangUp();
        finishAll(new Fact.Finished(HttpEvent.End.CLOSED_BY_CLIENT, ""));
        close();
    }

    private void finishAll(Fact how) {
        for (Pending request = pending.poll(); request != null; request = pending.poll()) {
            request.note(how);
        }
    }

    private void close() {
        Pump.close(client);
        Optional.ofNullable(server).ifPresent(Pump::close);
        proxy.forget(this);
    }
}
