package dev.mcpconformance.internal.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mcpconformance.internal.threads.Daemons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A small web server on a free port of 127.0.0.1. It keeps no JVM alive. */
final class Loopback implements AutoCloseable {
    /** What a request is answered with. */
    record Page(int status, Map<String, String> headers, String body) {
        static Page text(int status, String text) {
            return new Page(status, Map.of("Content-Type", "text/plain; charset=utf-8"), text + "\n");
        }

        static Page json(int status, Object json) {
            return new Page(status, Map.of("Content-Type", "application/json"), json.toString());
        }
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> Daemons.create("loopback", work));

    Loopback() {
        try {
            server =
                    HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException("No port is free: " + e.getMessage(), e);
        }
    }

    /** Answers each request by its path and query. */
    void serve(Function<URI, Page> pages) {
        server.createContext("/", exchange -> send(pages.apply(exchange.getRequestURI()), exchange));
        // A browser opens connections that it never uses, and one thread would wait on those.
        server.setExecutor(threads);
        // The server's own thread is a daemon only if the one that starts it is.
        CompletableFuture.runAsync(server::start, threads).join();
    }

    private static void send(Page page, HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = page.body().getBytes(UTF_8);
            page.headers().forEach(exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(page.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** A page that is on its way gets a moment to arrive. */
    @Override
    public void close() {
        threads.shutdown();
        try {
            threads.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        server.stop(0);
    }
}
