package dev.mcpconformance.internal.transport.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands on loopback before one server: as an HTTP proxy, or with a TLS socket as its TLS front. */
final class Relay implements AutoCloseable {
    private final ServerSocket front;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> requestLines = new CopyOnWriteArrayList<>();

    Relay(ServerSocket front, int port) {
        this.front = front;
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = front.accept();
                    threads.execute(() -> serve(client, port));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    int port() {
        return front.getLocalPort();
    }

    List<String> requestLines() {
        return requestLines;
    }

    private void serve(Socket client, int port) {
        try (client;
                Socket server = new Socket(front.getInetAddress(), port)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            threads.execute(() -> copy(server, client));
            byte[] chunk = new byte[1 << 16];
            boolean tunnel = false;
            for (int length; (length = client.getInputStream().read(chunk)) >= 0; ) {
                String text = new String(chunk, 0, length, ISO_8859_1);
                if (!tunnel) {
                    requestLines.add(text.lines().findFirst().orElse(""));
                }
                if (!tunnel && text.startsWith("CONNECT ")) {
                    tunnel = true;
                    client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
                } else {
                    server.getOutputStream()
                            .write((tunnel ? text : text.replaceFirst("^(\\w+) http://[^/]+", "$1 "))
                                    .getBytes(ISO_8859_1));
                }
            }
        } catch (IOException hungUp) {
            // Both sockets are closed.
        }
    }

    private static void copy(Socket from, Socket to) {
        try (to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException hungUp) {
            // The other direction ends too.
        }
    }

    @Override
    public void close() throws IOException {
        front.close();
        threads.shutdownNow();
    }
}
