package dev.mcpconformance.internal.wire;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;

/** Reads the addresses that servers and users give. */
public final class Urls {
    /** Messages repeat a URL, so one that no client would take is refused. */
    private static final int LONGEST = 2048;

    private Urls() {}

    /** Empty unless this is a whole HTTP URL. */
    public static Optional<URI> parse(String text) {
        try {
            return Optional.of(new URI(new URI(text).toASCIIString()))
                    .filter(uri -> text.length() <= LONGEST && Origin.of(uri).isPresent());
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
    }

    /** The same for a reference, which may be relative. */
    public static Optional<URI> resolve(URI base, String reference) {
        return originOf(base).resolve(base, reference).or(() -> parse(reference));
    }

    public static Origin originOf(URI url) {
        return Origin.of(url).orElseThrow();
    }

    /** With no user, query or fragment, which may hold a key. */
    public static String bare(URI url) {
        return originOf(url) + url.getRawPath();
    }

    public static String withoutFinalSlash(String url) {
        return url.replaceFirst("/$", "");
    }
}
