package dev.mcpconformance.internal.oauth;

import dev.mcpconformance.internal.wire.Document;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.internal.wire.Urls;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The search for the metadata of one authorization server.
 *
 * @param tried in order, up to the first that is such metadata
 */
public record MetadataSearch(String issuer, List<Document> tried) {
    private static final String OAUTH = "/.well-known/oauth-authorization-server";
    private static final String OPENID = "/.well-known/openid-configuration";

    /** In the order that the specification gives a client. */
    static MetadataSearch of(String issuer, URI url, Web web) {
        Origin origin = Urls.originOf(url);
        String path = Urls.withoutFinalSlash(url.getRawPath());
        return at(issuer, web, origin + OAUTH + path, origin + OPENID + path, origin + path + OPENID);
    }

    /** In 2025-03-26 the server's own origin has it, at the root. */
    static MetadataSearch atTheRootOf(URI server, Web web) {
        return at(Urls.originOf(server).toString(), web, Urls.originOf(server) + OAUTH);
    }

    /** Where a server of 2025-03-26 may have put it by mistake. */
    static MetadataSearch besideTheEndpoint(URI server, Web web) {
        Origin origin = Urls.originOf(server);
        String path = Urls.withoutFinalSlash(server.getRawPath());
        return at(origin.toString(), web, origin + path + OAUTH, origin + OAUTH + path);
    }

    private static MetadataSearch at(String issuer, Web web, String... addresses) {
        List<Document> tried = new ArrayList<>();
        for (String address : Stream.of(addresses).distinct().toList()) {
            Document document = web.get(URI.create(address));
            tried.add(document);
            if (ServerMetadata.in(document).isPresent()) {
                break;
            }
        }
        return new MetadataSearch(issuer, List.copyOf(tried));
    }

    public Optional<ServerMetadata> found() {
        return ServerMetadata.in(tried.get(tried.size() - 1));
    }

    /** Whether it was found where RFC 8414 has it, and not only where OpenID Connect does. */
    public boolean isAtTheOauthAddress() {
        return ServerMetadata.in(tried.get(0)).isPresent();
    }
}
