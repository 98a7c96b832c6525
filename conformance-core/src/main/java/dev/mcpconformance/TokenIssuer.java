package dev.mcpconformance;

import dev.mcpconformance.internal.api.Facade;
import dev.mcpconformance.internal.api.Facades;
import dev.mcpconformance.internal.oauth.Issuer;

/**
 * An issuer of access tokens on loopback, for a server that starts before the kit does. Tell the server to trust its {@link #url()},
 * and give it to {@link ServerUnderTest#trusting}.
 *
 * <p>It serves only its metadata and its public key. The private key never leaves this JVM.
 */
public final class TokenIssuer extends Facade<Issuer> implements AutoCloseable {
    private TokenIssuer(Issuer issuer) {
        super(issuer);
    }

    /** Listens on a free port until it is closed. It keeps no JVM alive. */
    public static TokenIssuer start() {
        return new TokenIssuer(Issuer.start());
    }

    /** The issuer of its tokens, such as {@code http://127.0.0.1:41234}. Its keys are at {@code /jwks}. */
    public String url() {
        return Facades.behind(this).url();
    }

    @Override
    public void close() {
        Facades.behind(this).close();
    }
}
