package dev.mcpconformance.internal.oauth;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.Prompt;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Unreachable;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Logs in as a person: the authorization code with PKCE, and a redirect to loopback. */
final class BrowserLogin implements Grant {
    private static final String OFFLINE_ACCESS = "offline_access";

    private final Endpoints endpoints;
    private final OauthClient client;
    private final Redirects redirects;
    private final LoginListener listener;
    private final URI authorizationEndpoint;
    private final List<String> scopes;
    private final OauthClient.Identity identity;

    /** Registers a client unless one is {@code given}. */
    BrowserLogin(
            Endpoints endpoints,
            OauthClient client,
            Optional<OauthClient.Identity> given,
            List<String> scopes,
            Redirects redirects,
            LoginListener listener) {
        this.endpoints = endpoints;
        this.client = client;
        this.redirects = redirects;
        this.listener = listener;
        this.authorizationEndpoint = endpoints.authorization();
        if (endpoints.metadata().filter(metadata -> !metadata.offersS256()).isPresent()) {
            throw Unreachable.ofLogin("The metadata of " + endpoints.issuer() + " does not list S256 in "
                    + ServerMetadata.PKCE_METHODS + ", so a client must not log in there. Turn on PKCE, and list it.");
        }
        // Some servers give a refresh token only for this scope. A client of the user's own may not be allowed it.
        boolean asksToStay = given.isEmpty()
                && !scopes.isEmpty()
                && endpoints.listed("scopes_supported").contains(OFFLINE_ACCESS);
        this.scopes = Stream.concat(scopes.stream(), Stream.of(OFFLINE_ACCESS).filter(any -> asksToStay))
                .distinct()
                .toList();
        this.identity = given.orElseGet(() -> client.register(redirects.uri(), this.scopes));
    }

    @Override
    public Token obtain() {
        State state = new State();
        CodeVerifier verifier = new CodeVerifier();
        listener.secret(verifier.getValue());
        URI url = new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(identity.id()))
                .endpointURI(authorizationEndpoint)
                .redirectionURI(redirects.uri())
                .scope(OauthClient.scope(scopes))
                .prompt(scopes.contains(OFFLINE_ACCESS) ? new Prompt(Prompt.Type.CONSENT) : null)
                .resource(client.resource())
                .state(state)
                .codeChallenge(verifier, CodeChallengeMethod.S256)
                .build()
                .toURI();
        // The resource is the server's URL, which may hold a key.
        listener.visit(listener.mayShow(url.toString()) ? url : redirects.linkTo(url));
        AuthorizationCode code = codeIn(redirects.await(state));
        listener.secret(code.getValue());
        return client.request(identity, new AuthorizationCodeGrant(code, redirects.uri(), verifier), List.of());
    }

    @Override
    public Optional<Token> refresh() {
        return client.refresh(identity);
    }

    /** The issuer comes first (RFC 9207), since not even the error of another may be shown. */
    private AuthorizationCode codeIn(AuthorizationResponse response) {
        boolean promisesIssuer = endpoints
                .metadata()
                .filter(metadata -> metadata.document()
                        .json()
                        .path("authorization_response_iss_parameter_supported")
                        .asBoolean())
                .isPresent();
        if (response.getIssuer() == null
                ? promisesIssuer
                : !response.getIssuer().getValue().equals(endpoints.issuer())) {
            throw Unreachable.ofLogin(
                    "The login came back without iss=" + endpoints.issuer()
                            + ", so it may be another server's, and the kit did not use it. Send the issuer exactly as the metadata has it.");
        }
        if (!response.indicatesSuccess()) {
            ErrorObject error = response.toErrorResponse().getErrorObject();
            String reason = error.getCode() + (error.getDescription() == null ? "" : ": " + error.getDescription());
            throw Unreachable.ofLogin("The login was refused (" + Excerpts.cut(reason, 200)
                    + "). Run again and allow the access, or choose other scopes with --scope.");
        }
        return Optional.ofNullable(response.toSuccessResponse().getAuthorizationCode())
                .orElseThrow(() -> Unreachable.ofLogin(
                        "The login came back with neither a code nor an error. Check the authorization server's log."));
    }
}
