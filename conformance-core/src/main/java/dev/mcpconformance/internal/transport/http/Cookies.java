package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Origin;
import java.net.HttpCookie;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cookies of one client, which talks to one origin. The JDK's own jar is of no use: it takes the quotes off a value,
 * and returns a cookie with Max-Age in the obsolete form of RFC 2965.
 */
final class Cookies {
    private static final String COOKIE = "Cookie";
    private static final int MOST = 50;

    private record Key(String name, String path) {}

    /** {@code pair} is the name and the value as the server wrote them. */
    private record Cookie(String pair, HttpCookie attributes) {}

    private final Origin origin;
    private final Map<Key, Cookie> kept = new LinkedHashMap<>();

    Cookies(Origin origin) {
        this.origin = origin;
    }

    synchronized void learn(URI uri, Headers response) {
        response.fields().stream()
                .filter(field -> field.name().equalsIgnoreCase("Set-Cookie"))
                .forEach(field -> learn(uri, field.value()));
    }

    private void learn(URI uri, String header) {
        String[] parts = header.split(";", 2);
        int equals = parts[0].indexOf('=');
        if (equals < 1) {
            return;
        }
        try {
            // The parser gets a stand-in for the pair, since it refuses names and splits values that browsers take.
            HttpCookie attributes = HttpCookie.parse("name=value;" + (parts.length == 2 ? parts[1] : ""))
                    .get(0);
            String path = Objects.toString(attributes.getPath(), "");
            Key key = new Key(parts[0].substring(0, equals).strip(), path.startsWith("/") ? path : folderOf(uri));
            if (kept.size() < MOST || kept.containsKey(key)) {
                kept.put(key, new Cookie(parts[0].strip(), attributes));
            }
        } catch (IllegalArgumentException malformed) {
            // A client ignores such a cookie.
        }
    }

    private static String folderOf(URI uri) {
        return uri.getRawPath().substring(0, Math.max(0, uri.getRawPath().lastIndexOf('/')));
    }

    /** Adds those that are due to any that the user gave. */
    synchronized Headers addTo(Headers headers, URI uri) {
        kept.values().removeIf(cookie -> cookie.attributes().hasExpired());
        Map<String, String> pairs = new LinkedHashMap<>();
        kept.forEach((key, cookie) -> {
            boolean isOnPath = (uri.getRawPath() + "/").startsWith(key.path().replaceFirst("/?$", "/"));
            if (isOnPath && (!cookie.attributes().getSecure() || origin.secure() || origin.isLoopback())) {
                pairs.put(key.name(), cookie.pair());
            }
        });
        if (pairs.isEmpty()) {
            return headers;
        }
        Stream<String> given = headers.get(COOKIE).stream()
                .flatMap(Pattern.compile(";\\s*")::splitAsStream)
                .filter(pair -> !pairs.containsKey(pair.split("=", 2)[0]));
        return headers.with(
                COOKIE, Stream.concat(given, pairs.values().stream()).collect(Collectors.joining("; ")));
    }
}
