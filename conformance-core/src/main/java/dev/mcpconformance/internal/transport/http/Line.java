package dev.mcpconformance.internal.transport.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.mcpconformance.internal.wire.Headers;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** One HTTP/1.1 connection. It sends exactly the headers that it is given, and is all that knows the HTTP library. */
final class Line {
    private static final Http1Config BOUNDED = Http1Config.custom()
            .setMaxLineLength(64 << 10)
            .setMaxHeaderCount(500)
            .build();

    /** A response whose body has not been read. */
    record Head(int status, Headers headers) {}

    private final Socket raw;
    private final Socket socket;
    private final DefaultBHttpClientConnection connection =
            new DefaultBHttpClientConnection(BOUNDED, null, ISO_8859_1.newEncoder());
    private @Nullable ClassicHttpResponse response;
    private InputStream entity = InputStream.nullInputStream();
    private boolean reusable;

    /** Speaks through one socket, which may be TLS over the other. Closing the raw one never blocks. */
    Line(Socket raw, Socket socket) throws IOException {
        this.raw = raw;
        this.socket = socket;
        connection.bind(socket);
    }

    void send(String method, String target, Headers headers, Optional<byte[]> body) throws IOException {
        ClassicHttpRequest request = new BasicClassicHttpRequest(method, "/");
        request.setPath(target);
        headers.fields().forEach(field -> request.addHeader(field.name(), field.value()));
        body.ifPresent(bytes -> {
            request.addHeader("Content-Length", bytes.length);
            request.setEntity(new ByteArrayEntity(bytes, null));
        });
        try {
            connection.sendRequestHeader(request);
            if (body.isPresent()) {
                connection.sendRequestEntity(request);
            }
        } catch (HttpException e) {
            throw new IOException(e.getMessage(), e);
        }
        connection.flush();
    }

    /** Whether the response has begun, or the connection ended, in this time. */
    boolean awaitResponse(Duration wait) throws IOException {
        long start = System.nanoTime();
        return connection.isDataAvailable(Timeout.ofMilliseconds(wait.toMillis()))
                || System.nanoTime() - start < wait.toNanos() / 2;
    }

    Head receiveHead() throws IOException {
        try {
            do {
                response = connection.receiveResponseHeader();
                if (response == null) {
                    throw new EOFException("the connection was closed");
                }
            } while (response.getCode() < 200);
        } catch (HttpException e) {
            throw new ProtocolException(e.getMessage());
        }
        reusable = DefaultConnectionReuseStrategy.INSTANCE.keepAlive(null, response, HttpCoreContext.create());
        return new Head(
                response.getCode(),
                new Headers(Stream.of(response.getHeaders())
                        .map(header -> new Headers.Field(header.getName(), Objects.toString(header.getValue(), "")))
                        .toList()));
    }

    /** The body, decompressed. It is read to its end or not at all, and never closed, since that would read the rest. */
    InputStream body(Head head) throws IOException {
        entity = InputStream.nullInputStream();
        if (head.status() == 204 || head.status() == 304) {
            return entity;
        }
        try {
            connection.receiveResponseEntity(response);
        } catch (HttpException e) {
            throw new ProtocolException(e.getMessage());
        }
        HttpEntity content = requireNonNull(response).getEntity();
        if (content == null || content.getContentLength() == 0) {
            return entity;
        }
        entity = content.getContent();
        return switch (head.headers().get("Content-Encoding").orElse("").toLowerCase(Locale.ROOT)) {
            case "gzip" -> new GZIPInputStream(entity);
            case "deflate" -> new InflaterInputStream(entity);
            default -> entity;
        };
    }

    /** Makes a read that takes longer end with a {@link SocketTimeoutException}. Zero is no limit. */
    void limitReads(Duration most) throws IOException {
        socket.setSoTimeout((int) most.toMillis());
    }

    /** Whether another request can follow, once the body has been read. */
    boolean isReusable() throws IOException {
        return reusable && entity.read() < 0 && socket.getInputStream().available() == 0;
    }

    /** Whether the server has neither closed this idle connection nor written to it. It does not wait. */
    boolean isStillOpen() {
        SocketChannel channel = raw.getChannel();
        try {
            channel.configureBlocking(false);
            boolean silent = channel.read(ByteBuffer.allocate(1)) == 0;
            channel.configureBlocking(true);
            return silent;
        } catch (IOException reset) {
            return false;
        }
    }

    Socket socket() {
        return socket;
    }

    void close() {
        Dialer.close(raw);
    }
}
