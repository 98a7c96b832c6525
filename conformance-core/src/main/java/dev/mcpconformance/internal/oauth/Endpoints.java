package dev.mcpconformance.internal.oauth;

import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Origin;
import dev.mcpconformance.internal.wire.Unreachable;
import dev.mcpconformance.internal.wire.Urls;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Where the kit logs in. It decides which origin may be sent a secret. */
final class Endpoints {
    private final Login login;
    private final AuthDiscovery discovery;
    private final String issuer;
    private final Optional<ServerMetadata> metadata;

    private Endpoints(Login login, AuthDiscovery discovery, String issuer, Optional<ServerMetadata> metadata) {
        this.login = login;
        this.discovery = discovery;
        this.issuer = issuer;
        this.metadata = metadata;
    }

    /** Throws {@link Unreachable} with the reason if there is nowhere to log in. */
    static Endpoints find(Login login, AuthDiscovery discovery) {
        if (!discovery.issuers().isEmpty()) {
            return of(login, discovery, choose(login, discovery));
        }
        Optional<String> named = login.authorizationServer().map(URI::toString);
        if (named.isPresent()
                && !Urls.withoutFinalSlash(named.get())
                        .equals(Urls.originOf(discovery.server()).toString())) {
            return of(login, discovery, named.get());
        }
        MetadataSearch root = discovery.searchAtTheRoot();
        if (root.found().isEmpty() && named.isEmpty() && !discovery.hasDefaultTokenEndpoint()) {
            throw Unreachable.ofLogin(
                    "The server names no authorization server that the kit can find, so it cannot log in. Publish resource metadata, or name that server with --authorization-server.");
        }
        return new Endpoints(
                login, discovery, root.found().map(ServerMetadata::issuer).orElse(root.issuer()), root.found());
    }

    private static String choose(Login login, AuthDiscovery discovery) {
        String named = login.authorizationServer()
                .map(url -> Urls.withoutFinalSlash(url.toString()))
                .orElse("");
        return discovery.issuers().stream()
                .filter(issuer ->
                        Urls.parse(issuer).filter(discovery::mayContact).isPresent())
                .min(Comparator.comparing((String issuer) ->
                                !Urls.withoutFinalSlash(issuer).equals(named))
                        .thenComparing(issuer -> !isNamed(login, URI.create(issuer))))
                .orElseThrow(() ->
                        Unreachable.ofLogin("The server's tokens come from an authorization server on another origin"
                                + (named.isEmpty() ? "" : " than the one that was named")
                                + ", and the kit sends nothing there unasked. If you trust it, give "
                                + AuthDiscovery.optionFor(discovery.issuers().get(0)) + "."));
    }

    private static Endpoints of(Login login, AuthDiscovery discovery, String issuer) {
        MetadataSearch search = discovery.search(issuer).orElseThrow();
        ServerMetadata metadata = search.found()
                .orElseThrow(() -> Unreachable.ofLogin(
                        "The authorization server " + issuer
                                + " has no metadata at any well-known address, so the kit cannot log in. Check that it is running, and that this is its issuer's URL.",
                        search.tried().get(0)));
        if (!metadata.isNearlyOf(issuer)) {
            throw Unreachable.ofLogin("The metadata of " + issuer + " names the issuer "
                    + Excerpts.of(metadata.document().json().path("issuer"))
                    + ", so no client may use it, and the kit did not log in. Make the two the same.");
        }
        return new Endpoints(login, discovery, metadata.issuer(), Optional.of(metadata));
    }

    private static boolean isNamed(Login login, URI url) {
        return login.authorizationServer().map(Urls::originOf).equals(Origin.of(url));
    }

    String issuer() {
        return issuer;
    }

    /** Empty for a server of 2025-03-26 that has only the default endpoints. */
    Optional<ServerMetadata> metadata() {
        return metadata;
    }

    /** The strings of a member of the metadata. */
    List<String> listed(String member) {
        return metadata.map(found -> found.document().texts(member)).orElse(List.of());
    }

    /** The user's browser goes there, and the kit does not. */
    URI authorization() {
        return endpoint(
                ServerMetadata.AUTHORIZATION_ENDPOINT, "/authorize", "Log in with --client-id and --client-secret.");
    }

    URI token() {
        return trusted(endpoint(ServerMetadata.TOKEN_ENDPOINT, "/token", "Add it."), "token");
    }

    URI registration() {
        return trusted(
                endpoint(
                        ServerMetadata.REGISTRATION_ENDPOINT,
                        "/register",
                        "Register a client with the redirect URI http://127.0.0.1" + Redirects.PATH
                                + " on any port, and give its id with --client-id."),
                "registration");
    }

    private URI endpoint(String member, String defaultPath, String fix) {
        return metadata.map(found -> found.endpoint(member)
                        .orElseThrow(() -> Unreachable.ofLogin("The metadata of " + issuer + " has no " + member
                                + ", so the kit cannot log in. " + fix)))
                .orElseGet(() -> discovery.defaultEndpoint(defaultPath));
    }

    /** Credentials belong to the authorization server that the user named. The server cannot claim them by naming itself. */
    private URI trusted(URI endpoint, String kind) {
        boolean isVouchedFor = login.authorizationServer().isEmpty()
                || isNamed(login, endpoint)
                || metadata.filter(found -> isNamed(login, found.document().uri()))
                        .isPresent();
        if (discovery.mayContact(endpoint) && isVouchedFor) {
            return endpoint;
        }
        String origin = Urls.originOf(endpoint).toString();
        throw Unreachable.ofLogin(
                "The " + kind + " endpoint is on " + origin + ", which was not named, so the kit sent nothing there. "
                        + (login.authorizationServer().isEmpty()
                                ? "If you trust it, give " + AuthDiscovery.optionFor(origin) + "."
                                : "It logs in only on the origin of --authorization-server. Correct that option, or get a token yourself and pass it with --header."));
    }
}
