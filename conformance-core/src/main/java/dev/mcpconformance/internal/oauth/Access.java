package dev.mcpconformance.internal.oauth;

import dev.mcpconformance.internal.wire.Frame;
import dev.mcpconformance.internal.wire.HttpResponse;
import dev.mcpconformance.internal.wire.Urls;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How one run gets into a protected server. */
public final class Access implements AutoCloseable {
    /** A verifier that is left to throw gives 500. */
    private static final Set<Integer> REFUSALS = Set.of(401, 403, 500);

    private final Login login;
    private final Web web;
    private final Duration timeout;
    private volatile Optional<Tokens> tokens = Optional.empty();
    private Optional<Mint> mint = Optional.empty();
    private Runnable cleanUp = () -> {};
    private Optional<AuthDiscovery> ofLogin = Optional.empty();

    public Access(Login login, Web web, Duration timeout) {
        this.login = login;
        this.web = web;
        this.timeout = timeout;
    }

    /** Whether there is anything to do before the first connection. */
    public boolean isAskedFor() {
        return login.isAskedFor();
    }

    /** Gets a token, if the user asked for that. Throws {@link Unreachable} if it gets none, or cannot reach the authorization server. */
    public void logIn(URI server, Frame initialize, LoginListener listener) {
        AuthDiscovery discovery = discover(server, web.openWithoutToken(initialize));
        ofLogin = Optional.of(discovery);
        if (login.issuer().isPresent()) {
            mint = Optional.of(mintFor(discovery, listener));
            tokens = Optional.of(new Tokens(mint.get(), InstantSource.system()));
        } else if (login.isAsClient()) {
            tokens = Optional.of(new Tokens(grant(discovery, listener), InstantSource.system()));
        } else {
            // So that an authorization server which is down is one error, and not one for each check.
            discovery.issuers().forEach(discovery::search);
        }
    }

    /**
     * These tokens are worthless elsewhere, so they have every scope, and whatever resource the server names. Where it refuses that
     * one, its metadata may be what is wrong, and its URL gets a try.
     */
    private Mint mintFor(AuthDiscovery discovery, LoginListener listener) {
        List<String> scopes = Stream.of(discovery.challenge().scopes(), discovery.publishedScopes(), login.scopes())
                .flatMap(List::stream)
                .distinct()
                .toList();
        List<Mint> candidates = Stream.concat(
                        discovery.resourceMetadata().flatMap(ResourceMetadata::resource).stream(),
                        Stream.of(Urls.bare(discovery.server())))
                .distinct()
                .map(audience -> new Mint(login.issuer().orElseThrow(), audience, scopes, listener))
                .flatMap(standard -> Stream.of(standard, standard.withPlainType()))
                .toList();
        return candidates.stream()
                .filter(candidate -> !REFUSALS.contains(web.statusOfAPing(candidate.good())))
                .findFirst()
                .orElse(candidates.get(0));
    }

    private Grant grant(AuthDiscovery discovery, LoginListener listener) {
        Endpoints endpoints = Endpoints.find(login, discovery);
        OauthClient client = new OauthClient(endpoints, discovery.resource(), web, listener);
        List<String> scopes = login.scopes().isEmpty() ? discovery.scopes() : login.scopes();
        Optional<OauthClient.Identity> identity =
                login.clientId().map(id -> new OauthClient.Identity(id, login.clientSecret()));
        if (!login.inBrowser()) {
            return new ClientCredentials(client, identity.orElseThrow(), scopes);
        }
        Redirects redirects = new Redirects(timeout);
        cleanUp = redirects::close;
        return new BrowserLogin(endpoints, client, identity, scopes, redirects, listener);
    }

    /** Follows this refusal afresh. */
    public AuthDiscovery discover(URI server, HttpResponse refusal) {
        return new AuthDiscovery(web, server, refusal, login);
    }

    /** What the login found, even if it then failed. */
    public Optional<AuthDiscovery> discovered() {
        return ofLogin;
    }

    /** Empty unless the kit has got its own. */
    public Optional<Tokens> tokens() {
        return tokens;
    }

    /** Empty unless the kit is the issuer. */
    public Optional<Mint> mint() {
        return mint;
    }

    /** What to check when the server refuses the kit's own token. */
    public Optional<String> adviceOnRefusal() {
        return mint.map(own -> "a good token of the kit's own issuer. Check that it trusts the issuer " + own.issuer()
                        + ", whose keys are at " + own.issuer() + "/jwks, and takes the audience " + own.audience()
                        + ". Name any scope that it needs with --scope.")
                .or(() -> tokens.flatMap(any -> ofLogin)
                        .map(discovery ->
                                "the token that the authorization server gave. Check that it trusts that server, and takes tokens for the resource "
                                        + discovery.resource() + ". Name the scopes that it needs with --scope."));
    }

    @Override
    public void close() {
        cleanUp.run();
    }
}
