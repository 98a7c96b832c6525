package dev.mcpconformance.internal.oauth;

import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.client.ClientRegistrationRequest;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.AccessToken;
import com.nimbusds.oauth2.sdk.token.AccessTokenType;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.util.JSONObjectUtils;
import com.nimbusds.openid.connect.sdk.rp.ApplicationType;
import com.nimbusds.openid.connect.sdk.rp.OIDCClientMetadata;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.wire.Document;
import dev.mcpconformance.internal.wire.Excerpts;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.Json;
import dev.mcpconformance.internal.wire.Unreachable;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kit as a client of one authorization server. The library writes the requests, and the kit's own {@link Web} sends them. */
final class OauthClient {
    private static final String AUTH_METHODS = "token_endpoint_auth_methods_supported";
    private static final String BASIC = "client_secret_basic";
    private static final String POST = "client_secret_post";
    private static final String NONE = "none";

    /** Who the kit is to that server. */
    record Identity(String id, Optional<String> secret) {
        @Override
        public String toString() {
            return id;
        }
    }

    private final Endpoints endpoints;
    private final URI tokenEndpoint;
    private final URI resource;
    private final Web web;
    private final LoginListener listener;
    private Optional<RefreshToken> refreshToken = Optional.empty();

    OauthClient(Endpoints endpoints, URI resource, Web web, LoginListener listener) {
        this.endpoints = endpoints;
        this.tokenEndpoint = endpoints.token();
        this.resource = resource;
        this.web = web;
        this.listener = listener;
    }

    URI resource() {
        return resource;
    }

    /** Registers a native client (RFC 7591), with no secret where that is allowed. */
    Identity register(URI redirect, List<String> scopes) {
        List<String> methods = endpoints.listed(AUTH_METHODS);
        List<String> grants = endpoints.listed("grant_types_supported");
        OIDCClientMetadata client = new OIDCClientMetadata();
        client.setName(Kit.NAME);
        client.setApplicationType(ApplicationType.NATIVE);
        client.setRedirectionURI(redirect);
        client.setResponseTypes(Set.of(ResponseType.CODE));
        client.setGrantTypes(
                grants.isEmpty() || grants.contains("refresh_token")
                        ? Set.of(GrantType.AUTHORIZATION_CODE, GrantType.REFRESH_TOKEN)
                        : Set.of(GrantType.AUTHORIZATION_CODE));
        client.setTokenEndpointAuthMethod(ClientAuthenticationMethod.parse(Stream.of(NONE, BASIC, POST)
                .filter(methods::contains)
                .findFirst()
                .orElse(NONE)));
        client.setScope(scope(scopes));
        Document answer = send(new ClientRegistrationRequest(endpoints.registration(), client, null).toHTTPRequest());
        return new Identity(
                answer.text("client_id")
                        .filter(id -> answer.response().isSuccess() && !id.isBlank())
                        .orElseThrow(() -> Unreachable.ofLogin(
                                "The authorization server did not register the kit as a client. Register one yourself, and give its id with --client-id.",
                                answer)),
                answer.text("client_secret").filter(secret -> !secret.isBlank()));
    }

    /** No metadata says which way of sending its secret a client was registered with, so each that is offered gets a try. */
    Grant.Token request(Identity client, AuthorizationGrant grant, List<String> scopes) {
        List<String> offered = Stream.of(BASIC, POST)
                .filter(endpoints.listed(AUTH_METHODS)::contains)
                .toList();
        Document answer = send(client, offered.isEmpty() ? BASIC : offered.get(0), grant, scopes);
        if (offered.size() > 1 && client.secret().isPresent() && refusesTheClient(answer)) {
            answer = send(client, offered.get(1), grant, scopes);
        }
        return tokenIn(answer, scopes);
    }

    /** Empty if the authorization server gave no refresh token. */
    Optional<Grant.Token> refresh(Identity client) {
        return refreshToken.map(token -> request(client, new RefreshTokenGrant(token), List.of()));
    }

    private Document send(Identity client, String method, AuthorizationGrant grant, List<String> scopes) {
        ClientID id = new ClientID(client.id());
        return send(client.secret()
                .map(Secret::new)
                .map(secret -> new TokenRequest.Builder(
                        tokenEndpoint,
                        method.equals(BASIC) ? new ClientSecretBasic(id, secret) : new ClientSecretPost(id, secret),
                        grant))
                .orElseGet(() -> new TokenRequest.Builder(tokenEndpoint, id, grant))
                .scope(scope(scopes))
                .resource(resource)
                .build()
                .toHTTPRequest());
    }

    static @Nullable Scope scope(List<String> scopes) {
        return scopes.isEmpty() ? null : Scope.parse(scopes);
    }

    /** Whatever secret the answer holds is masked before anything can quote it. */
    private Document send(HTTPRequest request) {
        Headers headers = new Headers(request.getHeaderMap().entrySet().stream()
                .map(header -> new Headers.Field(header.getKey(), String.join(", ", header.getValue())))
                .toList());
        headers.get(Headers.AUTHORIZATION).ifPresent(basic -> listener.secret(basic.substring(basic.indexOf(' ') + 1)));
        Document answer = web.post(request.getURI(), headers, request.getBody());
        Stream.of("access_token", "refresh_token", "id_token", "client_secret", "registration_access_token")
                .flatMap(member -> answer.text(member).stream())
                .forEach(listener::secret);
        return answer;
    }

    private Grant.Token tokenIn(Document answer, List<String> scopes) {
        if (!answer.response().isSuccess() || answer.json().has("error")) {
            throw Unreachable.ofLogin(refusal(answer, scopes), answer);
        }
        AccessTokenResponse response;
        try {
            response = AccessTokenResponse.parse(JSONObjectUtils.parse(answer.body()));
        } catch (ParseException | IllegalArgumentException malformed) {
            throw unusable(answer);
        }
        AccessToken token = response.getTokens().getAccessToken();
        if (!token.getType().equals(AccessTokenType.BEARER) || !token.getValue().matches("[!-~]+")) {
            throw unusable(answer);
        }
        refreshToken =
                Optional.ofNullable(response.getTokens().getRefreshToken()).or(() -> refreshToken);
        return new Grant.Token(
                token.getValue(),
                Optional.of(token.getLifetime())
                        .filter(seconds -> seconds > 0 && seconds < Integer.MAX_VALUE)
                        .map(Duration::ofSeconds));
    }

    /** The body is left out, since it may hold a token in a form that the kit does not know. */
    private static Unreachable unusable(Document answer) {
        return Unreachable.ofLogin(
                "The token endpoint answered " + Excerpts.of(answer.response())
                        + " with no token that a client can use. It must send JSON with an access_token and the token_type Bearer.");
    }

    private static boolean refusesTheClient(Document answer) {
        return answer.text("error").map("invalid_client"::equals).orElse(false) || answer.status() == 401;
    }

    private String refusal(Document answer, List<String> scopes) {
        String server = "The authorization server " + endpoints.issuer();
        if (refusesTheClient(answer)) {
            return server + " does not accept the client's id or its secret. Check --client-id and --client-secret.";
        }
        return server
                + switch (answer.text("error").orElse("")) {
                    case "invalid_scope" ->
                        " does not grant this client the scope " + Json.quote(String.join(" ", scopes))
                                + ". Allow it there, or choose others with --scope.";
                    case "invalid_target" -> " does not know the resource " + resource + ". Register it there.";
                    case "unauthorized_client", "unsupported_grant_type" ->
                        " does not allow this client that grant. Allow client_credentials for it, or log in with --login.";
                    case "invalid_grant" ->
                        " does not accept the code or the refresh token that it gave. Run again, and log in anew.";
                    default -> " gave no token. Its response may say why.";
                };
    }
}
