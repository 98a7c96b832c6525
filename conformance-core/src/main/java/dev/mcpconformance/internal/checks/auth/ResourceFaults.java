package dev.mcpconformance.internal.checks.auth;

import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.oauth.AuthDiscovery;
import dev.mcpconformance.internal.oauth.ResourceMetadata;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Era;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Urls;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Judges what a protected server says of itself: its challenge, and its resource metadata (RFC 9728). */
final class ResourceFaults {
    private static final String METADATA = "auth.resource-metadata";
    private static final String DISCOVERY = "auth.metadata-discovery";
    private static final String POINT_TO_IT =
            " Send WWW-Authenticate: Bearer resource_metadata=\"…\", with its whole URL.";
    private static final String NAME_THE_URL = " Set resource to the URL that clients connect to.";

    private ResourceFaults() {}

    static List<Finding> ofMetadata(AuthDiscovery discovery, Revision revision) {
        requireMetadataInReach(discovery);
        ResourceMetadata metadata = discovery.resourceMetadata().orElse(null);
        if (metadata == null) {
            return List.of(ofNoMetadata(discovery));
        }
        List<Finding> faults = new ArrayList<>();
        Unanswered.in(metadata.document(), discovery)
                .or(() -> ofIssuers(metadata))
                .or(() -> ofResource(metadata))
                .ifPresent(faults::add);
        if (discovery.namedMetadata().isEmpty()
                && revision == Revision.V2025_06_18
                && discovery.refusal().status() == 401) {
            faults.add(Finding.fail(
                            "The 401 does not point to the resource metadata." + POINT_TO_IT,
                            Exhibits.of(discovery.refusal()))
                    .breaking("auth.www-authenticate"));
        }
        return faults;
    }

    static void requireMetadataInReach(AuthDiscovery discovery) {
        discovery.namedMetadata().filter(url -> !discovery.mayContact(url)).ifPresent(url -> {
            throw Unanswered.onAnotherOrigin(
                    "The resource metadata is on", Urls.originOf(url).toString());
        });
    }

    private static Finding ofNoMetadata(AuthDiscovery discovery) {
        List<Evidence> refusal = Exhibits.of(discovery.refusal());
        if (discovery.challenge().resourceMetadata().isPresent()) {
            return Finding.fail(
                            "The challenge names no URL for the resource metadata, so a client cannot log in."
                                    + POINT_TO_IT,
                            refusal)
                    .breaking(METADATA, DISCOVERY);
        }
        if (discovery.usesOauth()) {
            return Finding.fail(
                            "The server uses OAuth and publishes no resource metadata, so a client of this revision cannot find out where to log in. Serve JSON with resource and authorization_servers at /.well-known/oauth-protected-resource.",
                            refusal)
                    .breaking(METADATA, DISCOVERY);
        }
        return Finding.warn(
                        "The server asks for a token and publishes no resource metadata, so clients cannot log in and each user must be given a header. That is fine for a static token.",
                        refusal)
                .breaking("auth.follow-spec");
    }

    private static Optional<Finding> ofIssuers(ResourceMetadata metadata) {
        String fix =
                ", so a client cannot log in. Serve JSON with resource and authorization_servers there, to anyone.";
        if (!metadata.document().response().isSuccess()) {
            return Optional.of(
                    failure(metadata, "got status " + metadata.document().status() + fix)
                            .breaking(METADATA, DISCOVERY));
        }
        if (metadata.issuers().isEmpty()) {
            return Optional.of(failure(metadata, "names no authorization server" + fix));
        }
        return metadata.issuers().stream()
                .filter(issuer -> Urls.parse(issuer).isEmpty())
                .findFirst()
                .map(
                        issuer -> failure(
                                metadata,
                                "names an authorization server that is no URL, so a client cannot log in. Give its issuer, as in https://auth.example.com."));
    }

    private static Optional<Finding> ofResource(ResourceMetadata metadata) {
        if (metadata.resource().isEmpty()) {
            return Optional.of(failure(metadata, "names no resource, so a client must not use it." + NAME_THE_URL));
        }
        String names = namesTheResource(metadata);
        return switch (metadata.kinship()) {
            case SAME -> Optional.empty();
            case PARENT ->
                Optional.of(warning(
                                metadata,
                                names
                                        + ", a parent of the server's URL. Some clients accept that, and others want the very URL."
                                        + NAME_THE_URL)
                        .breaking());
            case OTHER_LOOPBACK_NAME ->
                Optional.of(warning(
                                metadata,
                                names
                                        + ", which calls this machine by another name. A client that uses the kit's URL must not use it, so give clients and the kit that one.")
                        .breaking());
            case OTHER ->
                Optional.of(failure(
                        metadata,
                        names + ", which is not the URL that the kit was given, so a client must not use it."
                                + NAME_THE_URL));
        };
    }

    /** A slash after a bare origin is how many libraries write it, and harms no client. */
    static List<Finding> ofUri(AuthDiscovery discovery) {
        ResourceMetadata metadata = discovery
                .resourceMetadata()
                .filter(found -> found.kinship() != ResourceMetadata.Kinship.OTHER)
                .orElseThrow(() -> Halt.notApplicable("No resource metadata names this server."));
        URI resource = metadata.resource().flatMap(Urls::parse).orElseThrow();
        if (resource.getRawFragment() != null) {
            return List.of(warning(
                    metadata,
                    namesTheResource(metadata)
                            + ". A resource has no fragment, and an authorization server refuses one. Leave it out."));
        }
        if (!resource.getRawPath().equals(metadata.server().getRawPath() + "/")) {
            return List.of();
        }
        Finding slash = warning(
                metadata,
                namesTheResource(metadata)
                        + ", with a slash at the end that the server's URL does not have. The TypeScript SDK takes such a path for another resource. Leave it out.");
        return List.of(
                resource.getRawPath().equals("/")
                        ? slash.withCause("The resource metadata " + namesTheResource(metadata)
                                        + ". The usual form has no slash at the end.")
                                .asAdvice()
                        : slash);
    }

    static List<Finding> ofScopes(AuthDiscovery discovery, Revision revision) {
        List<String> demanded = discovery.challenge().scopes();
        if (discovery.scopes().isEmpty()) {
            throw Halt.notApplicable("The server names no scope.");
        }
        if (revision.era() == Era.STATELESS
                && (demanded.contains("offline_access")
                        || discovery.publishedScopes().contains("offline_access"))) {
            return List.of(Finding.warn(
                            "The server asks for the scope offline_access, which is for refresh tokens and is no need of a resource. Leave it out.",
                            demanded.contains("offline_access")
                                    ? Exhibits.of(discovery.refusal())
                                    : Exhibits.of(
                                            discovery
                                                    .resourceMetadata()
                                                    .orElseThrow()
                                                    .document(),
                                            "scopes_supported"))
                    .asAdvice()
                    .breaking("auth.no-offline-access"));
        }
        return demanded.isEmpty()
                ? List.of(Finding.warn(
                                "The challenge has no scope parameter, so a client asks for every scope that the metadata lists. Name those that are needed.",
                                Exhibits.of(discovery.refusal()))
                        .asAdvice()
                        .breaking("auth.challenge-scope"))
                : List.of();
    }

    private static String namesTheResource(ResourceMetadata metadata) {
        return "names the resource " + Excerpts.of(metadata.document().json().path("resource"));
    }

    private static Finding warning(ResourceMetadata metadata, String problem) {
        return Finding.warn(
                "The resource metadata " + problem,
                Exhibits.of(metadata.document(), "resource", "authorization_servers", "error"));
    }

    private static Finding failure(ResourceMetadata metadata, String problem) {
        return warning(metadata, problem).asFailureOf(METADATA);
    }
}
