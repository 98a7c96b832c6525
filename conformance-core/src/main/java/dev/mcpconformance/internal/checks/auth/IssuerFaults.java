package dev.mcpconformance.internal.checks.auth;

import static dev.mcpconformance.internal.oauth.ServerMetadata.AUTHORIZATION_ENDPOINT;
import static dev.mcpconformance.internal.oauth.ServerMetadata.PKCE_METHODS;
import static dev.mcpconformance.internal.oauth.ServerMetadata.REGISTRATION_ENDPOINT;
import static dev.mcpconformance.internal.oauth.ServerMetadata.TOKEN_ENDPOINT;

import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.diagnosis.Exhibits;
import dev.mcpconformance.internal.oauth.AuthDiscovery;
import dev.mcpconformance.internal.oauth.MetadataSearch;
import dev.mcpconformance.internal.oauth.ServerMetadata;
import dev.mcpconformance.internal.result.Evidence;
import dev.mcpconformance.internal.result.Finding;
import dev.mcpconformance.internal.spec.Revision;
import dev.mcpconformance.internal.wire.Document;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.internal.wire.Urls;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Judges what an authorization server publishes. It asks for no token and registers no client. */
final class IssuerFaults {
    private static final String OAUTH = "auth.as-oauth";
    private static final String AT_THE_ROOT = "/.well-known/oauth-authorization-server";

    private IssuerFaults() {}

    /** The searches of a client of this revision. The check ends if the kit may make none. */
    private static List<MetadataSearch> searches(AuthDiscovery discovery, Revision revision) {
        if (revision == Revision.V2025_03_26) {
            return List.of(discovery.searchAtTheRoot());
        }
        List<String> issuers = discovery.issuers().stream()
                .filter(issuer -> Urls.parse(issuer).isPresent())
                .toList();
        if (issuers.isEmpty()) {
            ResourceFaults.requireMetadataInReach(discovery);
            throw Halt.notApplicable("The server names no authorization server.");
        }
        List<MetadataSearch> searches = issuers.stream()
                .flatMap(issuer -> discovery.search(issuer).stream())
                .toList();
        if (searches.isEmpty()) {
            throw issuers.stream()
                    .filter(issuer -> !discovery.isTheKits(issuer))
                    .findFirst()
                    .map(issuer -> Unanswered.onAnotherOrigin("The authorization server is on", issuer))
                    .orElseGet(IssuerFaults::ofTheKit);
        }
        return searches;
    }

    private static Halt ofTheKit() {
        return Halt.notApplicable("The kit is the authorization server.");
    }

    /** Judges each metadata document that is found. A server may mirror that of the kit's issuer. */
    static DiscoveryCheck.Judge ofEach(BiFunction<ServerMetadata, Revision, Optional<Finding>> judge) {
        return (discovery, revision) -> {
            List<MetadataSearch> searches = searches(discovery, revision);
            List<ServerMetadata> found =
                    searches.stream().flatMap(search -> search.found().stream()).toList();
            if (found.isEmpty()) {
                searches.forEach(search -> unanswered(search, discovery));
                throw Halt.notApplicable("No metadata of an authorization server was found.");
            }
            if (found.stream().allMatch(metadata -> discovery.isTheKits(metadata.issuer()))) {
                throw ofTheKit();
            }
            return found.stream()
                    .flatMap(metadata -> judge.apply(metadata, revision).stream())
                    .toList();
        };
    }

    static List<Finding> ofDiscovery(AuthDiscovery discovery, Revision revision) {
        return searches(discovery, revision).stream()
                .map(search -> search.found().isPresent()
                        ? ofFound(search, revision)
                        : unanswered(search, discovery)
                                .or(() -> Optional.of(
                                        revision == Revision.V2025_03_26
                                                ? ofNoneAtTheRoot(discovery)
                                                : ofNone(search))))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> unanswered(MetadataSearch search, AuthDiscovery discovery) {
        return search.tried().stream()
                .flatMap(document -> Unanswered.in(document, discovery).stream())
                .findFirst();
    }

    private static Finding ofNone(MetadataSearch search) {
        return Finding.fail(
                "The authorization server " + Excerpts.cut(search.issuer(), 200)
                        + " has no metadata at any address where a client looks, so no client can log in. List its issuer in authorization_servers, and not one of its endpoints, and serve the metadata to anyone.",
                search.tried().stream()
                        .flatMap(document -> Exhibits.of(document.response()).stream())
                        .toList());
    }

    /** A client of 2025-03-26 does not compare the issuer, and servers mirror another's metadata for it. */
    private static Optional<Finding> ofFound(MetadataSearch search, Revision revision) {
        ServerMetadata metadata = search.found().orElseThrow();
        if (revision != Revision.V2025_03_26 && !metadata.issuer().equals(search.issuer())) {
            return Optional.of(failure(
                    metadata,
                    "does not name the issuer " + Json.quote(Excerpts.cut(search.issuer(), 200))
                            + " that the resource metadata lists, so a client must not use it. Make the two the same"
                            + (metadata.isNearlyOf(search.issuer()) ? ", also in the slash at the end." : "."),
                    "issuer"));
        }
        return Optional.of(failure(
                        metadata,
                        "is only at the address of OpenID Connect, which this revision does not have. Serve it at "
                                + AT_THE_ROOT + " too.",
                        "issuer"))
                .filter(any -> revision == Revision.V2025_06_18 && !search.isAtTheOauthAddress());
    }

    /** A server that has neither the metadata nor a default endpoint does not follow the scheme of 2025-03-26, which it need not. */
    private static Finding ofNoneAtTheRoot(AuthDiscovery discovery) {
        List<Evidence> root =
                Exhibits.of(discovery.searchAtTheRoot().tried().get(0).response());
        Optional<ServerMetadata> misplaced = discovery
                .searchBesideTheEndpoint()
                .found()
                .filter(any -> discovery.resourceMetadata().isEmpty());
        if (misplaced.isPresent()) {
            return Finding.fail(
                            "The authorization server's metadata is under the endpoint's path, where no client of this revision looks. Serve it at "
                                    + AT_THE_ROOT + ".",
                            Exhibits.join(
                                    root, Exhibits.of(misplaced.get().document().response())))
                    .breaking("auth.as-metadata-location");
        }
        Document authorize = discovery.tryDefaultAuthorizationEndpoint();
        if (authorize.status() == 400 && discovery.resourceMetadata().isEmpty()) {
            Document token = discovery.tryDefaultTokenEndpoint();
            if (token.status() == 404) {
                return Finding.fail(
                                "The server has /authorize and no metadata, so a client takes /token for its token endpoint, and that is not there. Serve it, or name the endpoint at "
                                        + AT_THE_ROOT + ".",
                                Exhibits.join(root, Exhibits.of(token.response())))
                        .breaking("auth.as-fallback-paths");
            }
        }
        return Finding.warn(
                        "The server has no metadata at " + AT_THE_ROOT
                                + ", so a client of this revision can only try /authorize and /token. That is fine for a static token, or if no such client has to log in.",
                        root)
                .breaking("auth.as-metadata");
    }

    static Optional<Finding> ofEndpoints(ServerMetadata metadata) {
        List<String> needed =
                metadata.logsInPeople() ? List.of(AUTHORIZATION_ENDPOINT, TOKEN_ENDPOINT) : List.of(TOKEN_ENDPOINT);
        for (String member : List.of(AUTHORIZATION_ENDPOINT, TOKEN_ENDPOINT, REGISTRATION_ENDPOINT)) {
            Optional<Origin> origin = metadata.endpoint(member).map(Urls::originOf);
            if (origin.isEmpty()
                    && (needed.contains(member) || metadata.document().json().hasNonNull(member))) {
                return Optional.of(failure(
                                metadata,
                                "has no whole URL in " + member + ", so a client cannot log in. Give it one.",
                                member)
                        .breaking(OAUTH));
            }
            if (origin.filter(endpoint -> !endpoint.secure() && !endpoint.isLoopback())
                    .isPresent()) {
                return Optional.of(failure(
                                metadata,
                                "has a plain http:// URL in " + member
                                        + ", where codes and tokens can be read on the way. Use https://. Behind a proxy, tell the server its public URL.",
                                member)
                        .breaking("auth.as-https-redirects"));
            }
        }
        String responseTypes = "response_types_supported";
        return Optional.of(failure(
                                metadata,
                                "does not list code in " + responseTypes
                                        + ", so a client does not start a login. List it.",
                                responseTypes)
                        .breaking(OAUTH))
                .filter(any -> metadata.logsInPeople()
                        && !metadata.document().texts(responseTypes).contains("code"));
    }

    /** Since 2025-11-25 a client must take silence for no PKCE. */
    static Optional<Finding> ofPkce(ServerMetadata metadata, Revision revision) {
        requireLoginsOfPeople(metadata);
        Finding lack = failure(
                metadata,
                "does not list S256 in " + PKCE_METHODS + ", so a client refuses to log in. Turn on PKCE, and list it.",
                PKCE_METHODS,
                "issuer");
        boolean isSilent = !metadata.document().json().hasNonNull(PKCE_METHODS);
        return Optional.of(isSilent && revision.isBefore(Revision.V2025_11_25) ? lack.asWarning() : lack)
                .filter(any -> !metadata.offersS256());
    }

    static Optional<Finding> ofRegistration(ServerMetadata metadata, Revision revision) {
        requireLoginsOfPeople(metadata);
        boolean hasDocuments = !revision.isBefore(Revision.V2025_11_25);
        boolean isOpen = metadata.document().json().hasNonNull(REGISTRATION_ENDPOINT)
                || (hasDocuments
                        && metadata.document()
                                .json()
                                .path("client_id_metadata_document_supported")
                                .asBoolean());
        return Optional.of(failure(
                                metadata,
                                "has no " + REGISTRATION_ENDPOINT
                                        + (hasDocuments ? " and no client_id_metadata_document_supported" : "")
                                        + ", so each user must be given a client id, and some clients cannot take one. That is fine if you know all your clients.",
                                "issuer")
                        .asWarning())
                .filter(any -> !isOpen);
    }

    private static void requireLoginsOfPeople(ServerMetadata metadata) {
        if (!metadata.logsInPeople()) {
            throw Halt.notApplicable("The authorization server has no grant by which a person logs in.");
        }
    }

    private static Finding failure(ServerMetadata metadata, String problem, String... shown) {
        return Finding.fail("The authorization server's metadata " + problem, Exhibits.of(metadata.document(), shown));
    }
}
