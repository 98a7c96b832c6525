package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.internal.wire.Unreachable;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The proxy to go through, and the headers that it needs. */
record HttpProxy(Origin address, Headers headers) {
    /** The JVM's settings come first, and then the variables that curl reads. Neither applies to loopback unless told to. */
    static Optional<HttpProxy> to(Origin server, Map<String, String> environment) {
        return ofJvm(server)
                .or(() -> server.isLoopback() || isExempt(server, environment)
                        ? Optional.empty()
                        : variable(server.secure() ? "https_proxy" : "http_proxy", environment)
                                .or(() -> variable("all_proxy", environment))
                                .map(HttpProxy::parse));
    }

    private static Optional<HttpProxy> ofJvm(Origin server) {
        URI uri = URI.create(server.toString());
        return Stream.ofNullable(uri.getHost() == null ? null : ProxySelector.getDefault())
                .flatMap(selector -> selector.select(uri).stream())
                .filter(proxy -> proxy.type() == Proxy.Type.HTTP)
                .map(proxy -> (InetSocketAddress) proxy.address())
                .map(address ->
                        new HttpProxy(new Origin(false, address.getHostString(), address.getPort()), Headers.NONE))
                .findFirst();
    }

    private static HttpProxy parse(String value) {
        Unreachable unusable = new Unreachable(
                "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not of the form http://host:port. Correct it, or name the server's host in NO_PROXY.");
        try {
            URI uri = URI.create(value.contains("://") ? value : "http://" + value);
            return new HttpProxy(
                    Origin.of(uri).filter(address -> !address.secure()).orElseThrow(() -> unusable),
                    HttpTarget.basicCredentials(uri)
                            .map(basic -> Headers.NONE.with("Proxy-Authorization", basic))
                            .orElse(Headers.NONE));
        } catch (IllegalArgumentException malformed) {
            throw unusable;
        }
    }

    private static boolean isExempt(Origin server, Map<String, String> environment) {
        return variable("no_proxy", environment).stream()
                .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
                .map(entry -> entry.toLowerCase(Locale.ROOT)
                        .replaceFirst("^\\*?\\.", "")
                        .replaceFirst(":" + server.port() + "$", ""))
                .anyMatch(entry -> entry.equals("*") || ("." + server.bareHost()).endsWith("." + entry));
    }

    private static Optional<String> variable(String name, Map<String, String> environment) {
        return Stream.of(name, name.toUpperCase(Locale.ROOT))
                .map(spelling -> environment.getOrDefault(spelling, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst();
    }
}
