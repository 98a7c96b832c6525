package dev.mcpconformance.internal.transport.http;

import static dev.mcpconformance.internal.transport.http.AbsentServerTest.FEW;
import static dev.mcpconformance.internal.transport.http.AbsentServerTest.onlyError;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.Conformance;
import dev.mcpconformance.RunResults;
import dev.mcpconformance.ServerUnderTest;
import dev.mcpconformance.Verdict;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.proof.Reference;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsAndProxyTest {
    private static final char[] PASSWORD = "changeit".toCharArray();
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static SSLContext selfSigned;

    private final ProxySelector usualProxies = ProxySelector.getDefault();
    private SSLContext usualTrust;
    private HttpServer http;
    private Relay tls;

    @BeforeAll
    static void makeACertificate(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("server.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        new String(PASSWORD))
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD);
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        selfSigned = SSLContext.getInstance("TLS");
        selfSigned.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    }

    @BeforeEach
    void start() throws Exception {
        usualTrust = SSLContext.getDefault();
        http = Reference.listen();
        tls = new Relay(
                selfSigned.getServerSocketFactory().createServerSocket(0, 50, LOOPBACK),
                http.url().getPort());
    }

    @AfterEach
    void stop() throws IOException {
        SSLContext.setDefault(usualTrust);
        ProxySelector.setDefault(usualProxies);
        tls.close();
        http.close();
    }

    private RunResults overTls(String host) {
        return Conformance.run(ServerUnderTest.url("https://" + host + ":" + tls.port() + "/mcp"), FEW);
    }

    @Test
    void certificateMustBeTrusted() {
        assertThat(onlyError(overTls("127.0.0.1"))).contains("is not trusted", "javax.net.ssl.trustStore");
    }

    @Test
    void certificateMustNameTheHost() {
        SSLContext.setDefault(selfSigned);

        assertThat(onlyError(overTls("localhost"))).contains("is not trusted", "localhost");
    }

    @Test
    void tlsGoesThroughAProxyInATunnel() throws IOException {
        SSLContext.setDefault(selfSigned);
        try (Relay proxy = proxyTo(tls.port())) {
            assertThat(overTls("127.0.0.1").results())
                    .isNotEmpty()
                    .allMatch(result -> result.verdict() == Verdict.PASS);
            assertThat(proxy.requestLines()).containsOnly("CONNECT 127.0.0.1:" + tls.port() + " HTTP/1.1");
        }
    }

    @Test
    void plainHttpGoesThroughAProxyByItsFullUrl() throws IOException {
        try (Relay proxy = proxyTo(http.url().getPort())) {
            assertThat(Conformance.run(ServerUnderTest.url(http.url()), FEW).results())
                    .isNotEmpty()
                    .allMatch(result -> result.verdict() == Verdict.PASS);
            assertThat(proxy.requestLines()).contains("POST " + http.url() + " HTTP/1.1");
        }
    }

    /** Only chooses; nothing is contacted. */
    @ParameterizedTest
    @CsvSource({
        "https://a.example.invalid, '', proxy.invalid:3128",
        "https://a.example.invalid, 'other.invalid, .example.invalid', ''",
        "https://a.example.invalid, ample.invalid, proxy.invalid:3128",
        "https://a.example.invalid, *, ''",
        "http://a.example.invalid, '', ''",
        "https://localhost, '', ''"
    })
    void environmentChoosesTheProxy(URI server, String exempt, String expected) {
        Optional<HttpProxy> proxy = HttpProxy.to(
                Origin.of(server).orElseThrow(), Map.of("HTTPS_PROXY", "me:pw@proxy.invalid:3128", "no_proxy", exempt));

        assertThat(proxy.map(chosen -> chosen.address().authority()).orElse("")).isEqualTo(expected);
        proxy.ifPresent(chosen ->
                assertThat(chosen.headers().get("Proxy-Authorization")).contains("Basic bWU6cHc="));
    }

    /** Other tests run meanwhile, so the JVM's proxy is set for this one port. */
    private static Relay proxyTo(int port) throws IOException {
        Relay relay = new Relay(new ServerSocket(0, 50, LOOPBACK), port);
        ProxySelector.setDefault(new ProxySelector() {
            @Override
            public List<Proxy> select(URI uri) {
                return List.of(
                        uri.getPort() == port && uri.getScheme().startsWith("http")
                                ? new Proxy(Proxy.Type.HTTP, new InetSocketAddress(LOOPBACK, relay.port()))
                                : Proxy.NO_PROXY);
            }

            @Override
            public void connectFailed(URI uri, SocketAddress address, IOException failure) {}
        });
        return relay;
    }
}
