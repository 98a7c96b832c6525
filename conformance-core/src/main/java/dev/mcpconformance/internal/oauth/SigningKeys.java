package dev.mcpconformance.internal.oauth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import dev.mcpconformance.internal.threads.Daemons;
import java.util.concurrent.CompletableFuture;

/** The keys of this JVM's issuers, which exist only in its memory. They take a second to make, so that is done once, while a server starts. */
final class SigningKeys {
    private static final CompletableFuture<RSAKey> PUBLISHED = generate();
    private static final CompletableFuture<RSAKey> UNKNOWN = generate();

    private SigningKeys() {}

    /** Starts to make them, by loading this class. */
    static void prepare() {}

    static RSAKey published() {
        return PUBLISHED.join();
    }

    /** As JSON. */
    static String publicKeySet() {
        return new JWKSet(published().toPublicJWK()).toString();
    }

    /** One that no issuer publishes. */
    static RSAKey unknown() {
        return UNKNOWN.join();
    }

    private static CompletableFuture<RSAKey> generate() {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return new RSAKeyGenerator(RSAKeyGenerator.MIN_KEY_SIZE_BITS)
                                .keyUse(KeyUse.SIGNATURE)
                                .algorithm(JWSAlgorithm.RS256)
                                .keyIDFromThumbprint(true)
                                .generate();
                    } catch (JOSEException e) {
                        throw new IllegalStateException("Every JVM has RSA", e);
                    }
                },
                work -> Daemons.start("keys", work));
    }
}
