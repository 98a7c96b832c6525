package dev.mcpconformance.internal.oauth;

import dev.mcpconformance.internal.wire.Document;
import dev.mcpconformance.internal.wire.Urls;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** The document in which an authorization server names its endpoints (RFC 8414, or OpenID Connect Discovery). */
public record ServerMetadata(Document document) {
    public static final String AUTHORIZATION_ENDPOINT = "authorization_endpoint";
    public static final String TOKEN_ENDPOINT = "token_endpoint";
    public static final String REGISTRATION_ENDPOINT = "registration_endpoint";
    public static final String PKCE_METHODS = "code_challenge_methods_supported";

    static Optional<ServerMetadata> in(Document document) {
        return Optional.of(document)
                .filter(found -> found.hasAnyOf("issuer", AUTHORIZATION_ENDPOINT, TOKEN_ENDPOINT))
                .map(ServerMetadata::new);
    }

    public String issuer() {
        return document.text("issuer").orElse("");
    }

    /** Whether it names this issuer, but for a slash at the end. */
    public boolean isNearlyOf(String issuer) {
        return Urls.withoutFinalSlash(issuer()).equals(Urls.withoutFinalSlash(issuer));
    }

    public Optional<URI> endpoint(String member) {
        return document.text(member).flatMap(Urls::parse);
    }

    public boolean offersS256() {
        return document.texts(PKCE_METHODS).contains("S256");
    }

    /** False for one that serves only machines. Where it lists no grants, the RFC's default has the authorization code. */
    public boolean logsInPeople() {
        List<String> grants = document.texts("grant_types_supported");
        return grants.isEmpty() || grants.contains("authorization_code");
    }
}
