package dev.mcpconformance.internal.oauth;

import dev.mcpconformance.internal.wire.Challenge;
import dev.mcpconformance.internal.wire.Document;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.ShellWords;
import dev.mcpconformance.internal.wire.Urls;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way from a server's refusal to its authorization server, as a client follows it. Each document is fetched once, when it is needed. */
public final class AuthDiscovery {
    private static final String WELL_KNOWN = "/.well-known/oauth-protected-resource";
    private static final int MOST_ISSUERS = 5;

    private final Web web;
    private final URI server;
    private final HttpResponse refusal;
    private final Login login;
    private final Challenge challenge;
    private final Optional<ResourceMetadata> resourceMetadata;
    private final Map<String, MetadataSearch> searches = new HashMap<>();

    private @Nullable MetadataSearch atTheRoot;

    /** The {@code refusal} is what a request with no token got. */
    AuthDiscovery(Web web, URI server, HttpResponse refusal, Login login) {
        this.login = login;
        this.web = web;
        this.server = server;
        this.refusal = refusal;
        this.challenge = Challenge.of(refusal);
        this.resourceMetadata = namedMetadata()
                .filter(web::mayContact)
                .map(web::get)
                .or(this::findWellKnownMetadata)
                .map(document -> new ResourceMetadata(document, server));
    }

    private Optional<Document> findWellKnownMetadata() {
        return Stream.of(Urls.withoutFinalSlash(server.getRawPath()), "")
                .distinct()
                .map(path -> web.get(URI.create(Urls.originOf(server) + WELL_KNOWN + path)))
                .filter(document -> document.hasAnyOf("resource", "authorization_servers"))
                .findFirst();
    }

    public URI server() {
        return server;
    }

    public HttpResponse refusal() {
        return refusal;
    }

    public Challenge challenge() {
        return challenge;
    }

    /** The address that the challenge gives for the resource metadata. */
    public Optional<URI> namedMetadata() {
        return challenge.resourceMetadata().flatMap(address -> Urls.resolve(server, address));
    }

    /** Whatever is at that address, if the kit may look there. Otherwise what a well-known address has. */
    public Optional<ResourceMetadata> resourceMetadata() {
        return resourceMetadata;
    }

    public boolean mayContact(URI url) {
        return web.mayContact(url);
    }

    /** The authorization servers that the resource metadata lists. */
    public List<String> issuers() {
        return resourceMetadata.stream()
                .flatMap(metadata -> metadata.issuers().stream())
                .limit(MOST_ISSUERS)
                .toList();
    }

    /** Whether this is the issuer that the kit runs. */
    public boolean isTheKits(String issuer) {
        return login.issuer()
                .filter(own -> own.url().equals(Urls.withoutFinalSlash(issuer)))
                .isPresent();
    }

    /** Empty unless the kit may contact this issuer. */
    public Optional<MetadataSearch> search(String issuer) {
        return Urls.parse(issuer)
                .filter(web::mayContact)
                .map(url -> searches.computeIfAbsent(issuer, first -> MetadataSearch.of(issuer, url, web)));
    }

    /** As a client of 2025-03-26 searches, which takes the server's own origin for the authorization server. */
    public MetadataSearch searchAtTheRoot() {
        if (atTheRoot == null) {
            atTheRoot = MetadataSearch.atTheRootOf(server, web);
        }
        return atTheRoot;
    }

    public MetadataSearch searchBesideTheEndpoint() {
        return MetadataSearch.besideTheEndpoint(server, web);
    }

    /** What the authorization endpoint that such a client then assumes answers to an empty request. */
    public Document tryDefaultAuthorizationEndpoint() {
        return web.get(defaultEndpoint("/authorize"));
    }

    /** The same for the token endpoint. */
    public Document tryDefaultTokenEndpoint() {
        return web.post(
                defaultEndpoint("/token"),
                Headers.NONE.with(Headers.CONTENT_TYPE, "application/x-www-form-urlencoded"),
                "");
    }

    /** Whether that gives one of the errors of a token endpoint. Any path may answer 401 with {@code invalid_token}. */
    public boolean hasDefaultTokenEndpoint() {
        return tryDefaultTokenEndpoint()
                .text("error")
                .filter(error -> error.matches("invalid_(request|client|grant)|unsupported_grant_type"))
                .isPresent();
    }

    URI defaultEndpoint(String path) {
        return URI.create(Urls.originOf(server) + path);
    }

    /** Whether it has that, or points to it. A server of 2025-03-26 does neither. */
    public boolean claimsResourceMetadata() {
        return challenge.resourceMetadata().isPresent() || resourceMetadata.isPresent();
    }

    /** Whether the server shows any sign of the specification's scheme, which is optional. */
    public boolean showsOauth() {
        return claimsResourceMetadata() || searchAtTheRoot().found().isPresent();
    }

    /** The same, or else the user has said so, by having the kit get its own tokens. */
    public boolean usesOauth() {
        return login.isAsClient() || login.issuer().isPresent() || showsOauth();
    }

    /** The scopes that a client asks for. */
    public List<String> scopes() {
        return challenge.scopes().isEmpty() ? publishedScopes() : challenge.scopes();
    }

    public List<String> publishedScopes() {
        return resourceMetadata.map(ResourceMetadata::scopes).orElse(List.of());
    }

    /** What a token is asked for. A server that names another resource could otherwise get a token for that one. */
    URI resource() {
        return URI.create(resourceMetadata
                .filter(metadata -> metadata.kinship() != ResourceMetadata.Kinship.OTHER)
                .flatMap(ResourceMetadata::resource)
                .map(resource -> resource.replaceFirst("#.*", ""))
                .orElse(Urls.bare(server)));
    }

    /** The option that lets the kit go there, filled in. */
    public static String optionFor(String url) {
        return ShellWords.join(List.of("--authorization-server", Excerpts.cut(url, 200)));
    }
}
