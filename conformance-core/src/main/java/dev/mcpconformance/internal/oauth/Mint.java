package dev.mcpconformance.internal.oauth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.PlainHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWT;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.mcpconformance.internal.spec.Kit;
import dev.mcpconformance.internal.wire.Urls;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Signs the access tokens (RFC 9068) of the kit's own issuer for one server. Each differs from a good one in just one thing. */
public final class Mint implements Grant {
    private static final Duration LIFETIME = Duration.ofHours(1);
    private static final String SCOPE = "scope";

    private final Issuer issuer;
    private final String audience;
    private final List<String> scopes;
    private final String type;
    private final LoginListener listener;

    Mint(Issuer issuer, String audience, List<String> scopes, LoginListener listener) {
        this(issuer, audience, scopes, "at+jwt", listener);
    }

    private Mint(Issuer issuer, String audience, List<String> scopes, String type, LoginListener listener) {
        this.issuer = issuer;
        this.audience = audience;
        this.scopes = scopes;
        this.type = type;
        this.listener = listener;
    }

    /** The same with the older type JWT, which many issuers still use, and which alone Spring Security takes by default. */
    Mint withPlainType() {
        return new Mint(issuer, audience, scopes, "JWT", listener);
    }

    public String issuer() {
        return issuer.url();
    }

    public String audience() {
        return audience;
    }

    /** Those of a good token. */
    public List<String> scopes() {
        return scopes;
    }

    @Override
    public Token obtain() {
        return new Token(good(), Optional.of(LIFETIME));
    }

    /** A token that is refused before its time has not expired. */
    @Override
    public Optional<Token> refresh() {
        return Optional.empty();
    }

    public String good() {
        return signed(claims());
    }

    /** A good token of another user of the same client. */
    public String ofAnotherUser() {
        return signed(claims().subject(Kit.NAME + "-other-user"));
    }

    public String withScopes(List<String> others) {
        return signed(claims().claim(SCOPE, String.join(" ", others)));
    }

    public String with(TokenFlaw flaw) {
        RSAKey published = SigningKeys.published();
        return switch (flaw) {
            case EXPIRED -> signed(claims().issueTime(inHours(-2)).expirationTime(inHours(-1)));
            case NOT_YET_VALID -> signed(claims().notBeforeTime(inHours(1)).expirationTime(inHours(2)));
            case OTHER_AUDIENCE -> signed(claims().audience("https://other-service.invalid/mcp"));
            case NEIGHBOURING_AUDIENCE -> signed(claims().audience(neighbour()));
            case NO_AUDIENCE -> signed(claims().claim("aud", null));
            case OTHER_ISSUER -> signed(claims().issuer(issuer.otherUrl()));
            case UNKNOWN_KEY ->
                signed(claims(), SigningKeys.unknown(), SigningKeys.unknown().getKeyID());
            case WRONG_SIGNATURE -> signed(claims(), SigningKeys.unknown(), published.getKeyID());
            case UNSIGNED ->
                written(new PlainJWT(
                        new PlainHeader.Builder()
                                .type(new JOSEObjectType(type))
                                .customParam("kid", published.getKeyID())
                                .build(),
                        claims().build()));
        };
    }

    /** Another path of the same origin or, where the resource is a whole origin, another host. */
    private String neighbour() {
        String resource = Urls.withoutFinalSlash(audience);
        return resource + (resource.matches("\\w+://[^/]*") ? "@other-service.invalid" : "-other");
    }

    /** It was issued a moment ago, so that a server whose clock is a little behind takes it. */
    private JWTClaimsSet.Builder claims() {
        return new JWTClaimsSet.Builder()
                .issuer(issuer.url())
                .subject(Kit.NAME + "-user")
                .audience(audience)
                .issueTime(Date.from(Instant.now().minusSeconds(5)))
                .expirationTime(Date.from(Instant.now().plus(LIFETIME)))
                .jwtID(UUID.randomUUID().toString())
                .claim("client_id", Kit.NAME)
                .claim(SCOPE, scopes.isEmpty() ? null : String.join(" ", scopes));
    }

    private static Date inHours(int hours) {
        return Date.from(Instant.now().plus(Duration.ofHours(hours)));
    }

    private String signed(JWTClaimsSet.Builder claims) {
        return signed(claims, SigningKeys.published(), SigningKeys.published().getKeyID());
    }

    private String signed(JWTClaimsSet.Builder claims, RSAKey key, String keyId) {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256)
                        .type(new JOSEObjectType(type))
                        .keyID(keyId)
                        .build(),
                claims.build());
        try {
            token.sign(new RSASSASigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException("Every JVM has RS256", e);
        }
        return written(token);
    }

    private String written(JWT token) {
        String text = token.serialize();
        listener.secret(text);
        return text;
    }
}
