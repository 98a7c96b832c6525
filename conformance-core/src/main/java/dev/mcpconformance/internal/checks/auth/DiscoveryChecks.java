package dev.mcpconformance.internal.checks.auth;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.spec.Revision;
import java.util.List;

/** What makes a client give up on its way from a 401 to a token. */
public final class DiscoveryChecks {
    private static final String OF_THE_ISSUER =
            "Runs for a protected server, if its authorization server is on its own origin or --authorization-server names it.";

    public static final List<DiscoveryCheck> ALL = List.of(
            DiscoveryCheck.of(
                    ofTheServer("auth.resource-metadata", "A client can find out where to get a token")
                            .verifies(
                                    "auth.resource-metadata",
                                    "auth.metadata-discovery",
                                    "auth.www-authenticate",
                                    "auth.follow-spec")
                            .in(revision -> !revision.isBefore(Revision.V2025_06_18)),
                    ResourceFaults::ofMetadata),
            DiscoveryCheck.of(
                    ofTheServer("auth.canonical-uri", "The resource has no needless slash at its end, and no fragment")
                            .enforces("auth.canonical-uri"),
                    (discovery, revision) -> ResourceFaults.ofUri(discovery)),
            DiscoveryCheck.of(
                    ofTheServer("auth.scopes", "The challenge names its scopes, and offline_access is not among them")
                            .enforces("auth.challenge-scope", "auth.no-offline-access"),
                    ResourceFaults::ofScopes),
            DiscoveryCheck.of(
                    ofTheIssuer(
                                    "auth.server-metadata",
                                    "A client can find the authorization server's metadata, and it names that issuer")
                            .verifies(
                                    "auth.as-discovery",
                                    "auth.as-metadata",
                                    "auth.as-metadata-location",
                                    "auth.as-fallback-paths"),
                    IssuerFaults::ofDiscovery),
            DiscoveryCheck.of(
                    ofTheIssuer("auth.endpoints", "The authorization server names its endpoints, and they use HTTPS")
                            .verifies("auth.as-oauth", "auth.as-https-redirects"),
                    IssuerFaults.ofEach((metadata, revision) -> IssuerFaults.ofEndpoints(metadata))),
            DiscoveryCheck.of(
                    ofTheIssuer("auth.pkce", "The authorization server offers PKCE with S256")
                            .verifies("auth.as-oauth"),
                    IssuerFaults.ofEach(IssuerFaults::ofPkce)),
            DiscoveryCheck.of(
                    ofTheIssuer(
                                    "auth.registration",
                                    "A client that the authorization server does not know can get an id")
                            .verifies("auth.as-registration"),
                    IssuerFaults.ofEach(IssuerFaults::ofRegistration)));

    private DiscoveryChecks() {}

    private static Check.Builder ofTheServer(String id, String title) {
        return TokenChecks.withAnyToken(id, title)
                .detail(
                        "Runs for a protected server, with or without a token. One that shows no sign of OAuth warns at most.");
    }

    private static Check.Builder ofTheIssuer(String id, String title) {
        return TokenChecks.withAnyToken(id, title).detail(OF_THE_ISSUER);
    }
}
