package dev.mcpconformance.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.internal.recording.Header;
import dev.mcpconformance.internal.recording.RecordingWriter;
import dev.mcpconformance.internal.spec.TransportKind;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.trace.Proxy;
import dev.mcpconformance.internal.transport.http.HttpTarget;
import dev.mcpconformance.internal.transport.http.Upstream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ProxyTest {
    private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";
    private static final String PONG = "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    Path folder;

    private Proxy proxy;
    private RecordingWriter recording;
    private Thread serving;

    private URI proxy(Object url) {
        proxy = Proxy.listen(new Upstream(HttpTarget.of(url.toString()), KitProcess.PATIENCE), 0);
        Header header =
                new Header(Instant.now(), TransportKind.HTTP, url.toString(), Duration.ofSeconds(30), Optional.empty());
        recording = RecordingWriter.start(
                file(), header, new RecordingWriter.Omissions(List.of(), 1 << 20), complaint -> {}, entry -> {});
        serving = Daemons.start("test", () -> proxy.serve(recording));
        return URI.create(proxy.address());
    }

    private Path file() {
        return folder.resolve("calls.jsonl");
    }

    @AfterEach
    void stop() throws InterruptedException {
        if (proxy != null) {
            proxy.close();
            serving.join();
            recording.close();
        }
    }

    private Invocation audit(String... options) throws InterruptedException {
        stop();
        return Invocation.of(Stream.concat(Stream.of("audit", file().toString()), Stream.of(options))
                .toArray(String[]::new));
    }

    private static HttpResponse<String> post(URI url, String message, String... headers) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .header("Accept", "application/json, text/event-stream")
                .POST(HttpRequest.BodyPublishers.ofString(message.replace('\'', '"')));
        return CLIENT.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    /** Returns the headers of the new session. */
    private static String[] open(URI url) throws Exception {
        String[] session = {
            "Mcp-Session-Id",
            post(url, Script.INITIALIZE).headers().firstValue("Mcp-Session-Id").orElseThrow(),
            "MCP-Protocol-Version",
            "2025-11-25",
            "Authorization",
            "Bearer top-secret"
        };
        post(url, "{'jsonrpc':'2.0','method':'notifications/initialized'}", session);
        return session;
    }

    private static String request(String host, String moreHeaders, String body) {
        return "POST /mcp HTTP/1.1\r\nhOsT:  " + host
                + "\r\nAccept: application/json, text/event-stream\r\nContent-Type: application/json\r\n" + moreHeaders
                + "Content-Length: " + body.length() + "\r\n\r\n" + body;
    }

    private static Socket send(URI url, String text) throws IOException {
        return write(new Socket(url.getHost(), url.getPort()), text);
    }

    private static Socket write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
        return socket;
    }

    private static void expect(Socket socket, String text) throws IOException {
        assertThat(new String(socket.getInputStream().readNBytes(text.length()), ISO_8859_1))
                .isEqualTo(text);
    }

    private static ServerSocket listener() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    private static String urlOf(ServerSocket server) {
        return "http://127.0.0.1:" + server.getLocalPort() + "/mcp";
    }

    private static String chunk(String text) {
        return Integer.toHexString(text.length()) + ";x=y\r\n" + text + "\r\n";
    }

    @Test
    void twoClientsMayUseTheSameIds() throws Exception {
        try (HttpServer server = ReferenceServer.of().listen()) {
            URI url = proxy(server.url());
            for (String[] session : List.of(open(url), open(url))) {
                assertThat(post(url, PING, session).body()).contains("\"result\"");
            }
            assertThat(post(url, PING, "Mcp-Session-Id", "expired").statusCode())
                    .isEqualTo(404);
            Invocation audit = audit("--strict");
            assertThat(audit.out())
                    .containsPattern(" 1 +ping +1 +1 ")
                    .containsPattern(" 2 +ping +1 +1 ")
                    .contains("refused the request with HTTP 404", "Passed");
            assertThat(file()).content().doesNotContain("top-secret");
        }
    }

    @Test
    void aChangedIdIsNamed() throws Exception {
        try (HttpServer server =
                ReferenceServer.of("--fault", "integer-id-stringified").listen()) {
            URI url = proxy(server.url());
            post(url, PING, open(url));
            assertThat(audit().out())
                    .contains("FAIL id.echo  [2025-11-25, http]", "answered with another id", ": 1 failed");
        }
    }

    @Test
    void theServersOwnChecksOfOriginAndHostStillHold() throws Exception {
        try (HttpServer server = ReferenceServer.of().listen()) {
            URI url = proxy(server.url());
            String initialize = Script.INITIALIZE.replace('\'', '"');
            try (Socket own = send(url, request(url.getAuthority(), "", initialize));
                    Socket foreign =
                            send(url, request(url.getAuthority(), "Origin: http://evil.example\r\n", initialize))) {
                expect(own, "HTTP/1.1 200");
                expect(foreign, "HTTP/1.1 403");
            }
        }
    }

    @Test
    void onlyAHostThatNamesTheProxyIsChanged() throws Exception {
        try (ServerSocket listener = listener()) {
            URI url = proxy(urlOf(listener));
            String rebound = request("evil.example:" + url.getPort(), "Origin: http://evil.example\r\n", PING);
            try (Socket client = send(
                            url, request("localhost:" + url.getPort(), "", PING) + rebound + "not HTTP \u00ff\n\n\0");
                    Socket server = listener.accept()) {
                client.shutdownOutput();
                assertThat(new String(server.getInputStream().readAllBytes(), ISO_8859_1))
                        .isEqualTo(request("127.0.0.1:" + listener.getLocalPort(), "", PING) + rebound
                                + "not HTTP \u00ff\n\n\0");
            }
        }
    }

    @Test
    void eventsAreStreamedAsTheyComeAndUnchanged() throws Exception {
        try (ServerSocket listener = listener();
                Socket client = send(proxy(urlOf(listener)), request("h", "", PING));
                Socket server = listener.accept()) {
            expect(server, request("h", "", PING));
            for (String piece : List.of(
                    "HTTP/1.1 100 Continue\r\n\r\n",
                    "HTTP/1.1 200 Fine\r\ncontent-type:text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n",
                    chunk(": \u00ff\n\n"),
                    chunk("data: " + PONG.substring(0, 9)),
                    chunk(PONG.substring(9) + "\n\n"),
                    "0\r\nTrailer: 1\r\n\r\n")) {
                write(server, piece);
                expect(client, piece);
            }
            assertThat(audit().out()).containsPattern("ping +1 +1 ").contains("Passed");
        }
    }

    @Test
    void aCompressedBodyPassesAsItIsAndIsJudged() throws Exception {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(PONG.replace("2.0", "1.0").getBytes(UTF_8));
        }
        String response =
                "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Encoding: gzip\r\nContent-Length: "
                        + zipped.size() + "\r\n\r\n" + zipped.toString(ISO_8859_1);
        try (ServerSocket listener = listener();
                Socket client = send(proxy(urlOf(listener)), request("h", "", PING));
                Socket server = listener.accept()) {
            expect(server, request("h", "", PING));
            write(server, response);
            expect(client, response);
            assertThat(audit().out()).contains("FAIL message.jsonrpc-version", "invalid_jsonrpc_envelope");
        }
    }

    @Test
    void aClientThatLeavesIsPassedOnAndBlamesNobody() throws Exception {
        try (ServerSocket listener = listener();
                Socket client = send(proxy(urlOf(listener)), request("h", "", PING));
                Socket server = listener.accept()) {
            expect(server, request("h", "", PING));
            client.shutdownOutput();
            assertThat(server.getInputStream().read()).isEqualTo(-1);
            server.shutdownOutput();
            assertThat(client.getInputStream().read()).isEqualTo(-1);
            assertThat(audit().out())
                    .contains("still open when the client hung up")
                    .doesNotContain("FAIL");
        }
    }

    @Test
    void aServerThatDropsTheConnectionNeverAnswered() throws Exception {
        try (ServerSocket listener = listener();
                Socket client = send(proxy(urlOf(listener)), request("h", "", PING));
                Socket server = listener.accept()) {
            expect(server, request("h", "", PING));
            server.shutdownOutput();
            assertThat(client.getInputStream().read()).isEqualTo(-1);
            assertThat(audit().out()).contains("never answered", "FAIL response.missing");
        }
    }

    @Test
    void aServerThatIsNotThereIsABadGatewayAndAnError() throws Exception {
        ServerSocket gone = listener();
        URI url = proxy(urlOf(gone));
        gone.close();
        assertThat(post(url, PING).statusCode()).isEqualTo(502);
        assertThat(audit().out()).contains("The proxy could not reach the server", "1 error, 0 failed");
    }

    @Test
    void signingInPassesAndIsNotRecorded() throws Exception {
        try (HttpServer server = ReferenceServer.of().listen()) {
            assertThat(post(proxy(server.url()).resolve("/register"), "{'client_secret':'top-secret'}")
                            .statusCode())
                    .isEqualTo(404);
            stop();
            assertThat(file()).content().doesNotContain("top-secret", "register");
        }
    }

    @Test
    void theCommandServesUntilItIsEnded() throws Exception {
        try (HttpServer server = ReferenceServer.of().listen();
                KitProcess trace = KitProcess.start(
                        folder,
                        List.of(
                                "trace",
                                "--out",
                                "calls.jsonl",
                                "--url",
                                server.url().toString(),
                                "--listen",
                                "0"),
                        List.of())) {
            trace.awaitStderr("Ctrl-C");
            open(URI.create(Pattern.compile("http://\\S+")
                    .matcher(trace.stderr())
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group()));
            trace.awaitStderr("notifications/initialized");
            trace.process.toHandle().destroy();
            assertThat(trace.status()).isZero();
            assertThat(trace.readLine()).isNull();
            assertThat(audit().out()).contains("Passed").doesNotContain("breaks off");
        }
    }
}
