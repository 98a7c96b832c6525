package dev.mcpconformance.internal.oauth;

import dev.mcpconformance.internal.wire.Urls;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How the user wants the kit to get its tokens.
 *
 * @param authorizationServer its origin is the only one beside the server's that the kit may contact
 * @param issuer one that the server trusts, and whose tokens the kit signs itself
 */
public record Login(
        Optional<URI> authorizationServer,
        Optional<String> clientId,
        Optional<String> clientSecret,
        List<String> scopes,
        boolean inBrowser,
        Optional<Issuer> issuer) {
    public static final Login NONE =
            new Login(Optional.empty(), Optional.empty(), Optional.empty(), List.of(), false, Optional.empty());

    /** Whether it differs from {@link #NONE}. A record's first {@code equals} is slow, and this is asked before the server starts. */
    public boolean isAskedFor() {
        return authorizationServer.isPresent()
                || clientId.isPresent()
                || clientSecret.isPresent()
                || !scopes.isEmpty()
                || inBrowser
                || issuer.isPresent();
    }

    public Login at(String url) {
        URI named = Urls.parse(url.strip())
                .filter(uri ->
                        uri.getRawQuery() == null && !uri.getRawAuthority().contains("@"))
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                "The authorization server is a URL with no user and no query, as in https://auth.example.com."));
        return new Login(Optional.of(named), clientId, clientSecret, scopes, inBrowser, issuer);
    }

    public Login asClient(String id) {
        return new Login(
                authorizationServer,
                Optional.of(notBlank(id, "The client's id")),
                clientSecret,
                scopes,
                inBrowser,
                issuer);
    }

    public Login withSecret(String secret) {
        return new Login(
                authorizationServer,
                clientId,
                Optional.of(notBlank(secret, "The client's secret")),
                scopes,
                inBrowser,
                issuer);
    }

    /** Adds one scope, or several with spaces between. */
    public Login withScope(String scope) {
        List<String> more = Stream.concat(
                        scopes.stream(), Pattern.compile("\\s+").splitAsStream(notBlank(scope, "A scope")))
                .distinct()
                .toList();
        return new Login(authorizationServer, clientId, clientSecret, more, inBrowser, issuer);
    }

    public Login throughBrowser() {
        return new Login(authorizationServer, clientId, clientSecret, scopes, true, issuer);
    }

    public Login issuedBy(Issuer trusted) {
        return new Login(authorizationServer, clientId, clientSecret, scopes, inBrowser, Optional.of(trusted));
    }

    private static String notBlank(String value, String what) {
        if (value.isBlank()) {
            throw new IllegalArgumentException(what + " is empty.");
        }
        return value.strip();
    }

    /** Whether the kit asks an authorization server for its tokens. */
    boolean isAsClient() {
        return inBrowser || clientId.isPresent();
    }

    /**
     * Fails unless it names at most one whole way to get a token.
     *
     * @param startsIssuer whether the run starts an issuer of its own
     * @param hasHeader whether the user gave an Authorization header
     */
    public void requireConsistent(boolean startsIssuer, boolean hasHeader) {
        boolean isIssuer = startsIssuer || issuer.isPresent();
        refuseIf(clientSecret.isPresent() && clientId.isEmpty(), "--client-secret needs --client-id.");
        refuseIf(
                clientId.isPresent() && clientSecret.isEmpty() && !inBrowser,
                "--client-id needs --client-secret to log in with client credentials, or --login to log in with a browser.");
        refuseIf(
                isIssuer && isAsClient(),
                "With {issuer} the kit signs its own tokens, so give no --client-id and no --login.");
        refuseIf(
                hasHeader && (isIssuer || isAsClient()),
                "The kit is to get its own tokens, so give it no Authorization header, and no user in the URL.");
        refuseIf(!scopes.isEmpty() && !isIssuer && !isAsClient(), "--scope needs --client-id, --login or {issuer}.");
    }

    private static void refuseIf(boolean isWrong, String message) {
        if (isWrong) {
            throw new IllegalArgumentException(message);
        }
    }

    /** It leaves out the secret. */
    @Override
    public String toString() {
        return "Login[" + clientId.orElse("") + "]";
    }
}
