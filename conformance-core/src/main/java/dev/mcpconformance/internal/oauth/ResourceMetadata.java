package dev.mcpconformance.internal.oauth;

import dev.mcpconformance.internal.wire.Document;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.internal.wire.Urls;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** The document in which a protected server says what it is, and who issues its tokens (RFC 9728). */
public record ResourceMetadata(Document document, URI server) {
    /** What the resource that it names is to the server's URL. */
    public enum Kinship {
        SAME,
        PARENT,
        OTHER_LOOPBACK_NAME,
        OTHER
    }

    public Optional<String> resource() {
        return document.text("resource").filter(any -> document.response().isSuccess());
    }

    public List<String> issuers() {
        return document.response().isSuccess() ? document.texts("authorization_servers") : List.of();
    }

    public List<String> scopes() {
        return document.texts("scopes_supported");
    }

    public Kinship kinship() {
        URI named = resource().flatMap(Urls::parse).orElse(null);
        if (named == null || !folder(server).startsWith(folder(named))) {
            return Kinship.OTHER;
        }
        Origin own = Urls.originOf(server);
        Origin origin = Urls.originOf(named);
        if (origin.equals(own)) {
            return folder(named).equals(folder(server)) ? Kinship.SAME : Kinship.PARENT;
        }
        return own.isLoopback() && origin.isLoopback() && origin.port() == own.port() && origin.secure() == own.secure()
                ? Kinship.OTHER_LOOPBACK_NAME
                : Kinship.OTHER;
    }

    /** A slash at the end makes no other resource. */
    private static String folder(URI uri) {
        return uri.getRawPath().replaceFirst("/?$", "/");
    }
}
