package dev.mcpconformance.internal.wire;

import java.net.URI;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A scheme, a host and a port. */
public record Origin(boolean secure, String host, int port) {
    /** {@link URI#getHost} refuses the underscores that container names have. */
    private static final Pattern AUTHORITY = Pattern.compile("(?:.*@)?(\\[[^]]+]|[^:@\\[\\]]+)(?::(\\d{1,5})?)?");

    /** Empty unless this is an HTTP URL with a host. */
    public static Optional<Origin> of(URI uri) {
        boolean secure = "https".equalsIgnoreCase(uri.getScheme());
        Matcher authority = AUTHORITY.matcher(Objects.toString(uri.getRawAuthority(), ""));
        if (!authority.matches() || !(secure || "http".equalsIgnoreCase(uri.getScheme()))) {
            return Optional.empty();
        }
        int port = authority.group(2) == null ? usualPort(secure) : Integer.parseInt(authority.group(2));
        return Optional.of(new Origin(secure, authority.group(1).toLowerCase(Locale.ROOT), port))
                .filter(origin -> port > 0 && port <= 0xFFFF);
    }

    /** The reference as a URL, if it is one and stays on this origin. */
    public Optional<URI> resolve(URI base, String reference) {
        try {
            // URI.resolve follows an older standard, and drops the last segment for a reference that is only a query.
            URI full = URI.create(this + target(base))
                    .resolve(reference.startsWith("?") ? base.getRawPath() + reference : reference);
            return Optional.of(full).filter(uri -> of(uri).filter(this::equals).isPresent());
        } catch (IllegalArgumentException notAUrl) {
            return Optional.empty();
        }
    }

    /** The path and the query, as a request names them. */
    public static String target(URI uri) {
        return (uri.getRawPath().isEmpty() ? "/" : uri.getRawPath())
                + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
    }

    public boolean isLoopback() {
        return host.matches("(.+\\.)?localhost\\.?|127(\\.\\d+){3}|0\\.0\\.0\\.0|\\[[0:]*:0*1]");
    }

    /** The host without the brackets of an IPv6 address. */
    public String bareHost() {
        return host.replaceAll("[\\[\\]]", "");
    }

    public String authority() {
        return port == usualPort(secure) ? host : host + ":" + port;
    }

    private static int usualPort(boolean secure) {
        return secure ? 443 : 80;
    }

    @Override
    public String toString() {
        return (secure ? "https://" : "http://") + authority();
    }
}
