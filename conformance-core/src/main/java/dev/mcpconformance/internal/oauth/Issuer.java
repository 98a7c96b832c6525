package dev.mcpconformance.internal.oauth;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcpconformance.internal.wire.Json;
import java.net.URI;
import java.util.regex.Pattern;

/** An authorization server on loopback, as far as a resource server needs one: its metadata and its keys. It hands out no token over HTTP. */
public final class Issuer implements AutoCloseable {
    private static final String KEYS = "/jwks";

    /** A second issuer with the same keys, which a server has no reason to trust. */
    private static final String OTHER = "/other";

    private static final Pattern METADATA =
            Pattern.compile("/\\.well-known/(oauth-authorization-server|openid-configuration)");

    private final Loopback server = new Loopback();

    private Issuer() {}

    public static Issuer start() {
        SigningKeys.prepare();
        Issuer issuer = new Issuer();
        issuer.server.serve(issuer::page);
        return issuer;
    }

    public String url() {
        return server.url();
    }

    String otherUrl() {
        return url() + OTHER;
    }

    private Loopback.Page page(URI request) {
        String path = request.getPath();
        if (path.equals(KEYS) || path.equals("/.well-known/jwks.json")) {
            return Loopback.Page.json(200, SigningKeys.publicKeySet());
        }
        if (METADATA.matcher(path).find()) {
            return Loopback.Page.json(200, metadata(path.contains(OTHER) ? otherUrl() : url()));
        }
        return Loopback.Page.json(
                404,
                Json.object()
                        .put("error", "invalid_request")
                        .put("error_description", "This issuer serves only its metadata and its keys."));
    }

    /** Libraries refuse metadata that lacks a required member, so it also names endpoints that serve nothing. */
    private ObjectNode metadata(String issuer) {
        return Json.object("""
                {"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"],
                 "subject_types_supported": ["public"], "id_token_signing_alg_values_supported": ["RS256"]}""")
                .put("issuer", issuer)
                .put("jwks_uri", url() + KEYS)
                .put(ServerMetadata.AUTHORIZATION_ENDPOINT, url() + "/authorize")
                .put(ServerMetadata.TOKEN_ENDPOINT, url() + "/token");
    }

    @Override
    public void close() {
        server.close();
    }
}
