package dev.mcpconformance.internal.oauth;

import java.time.Duration;
import java.util.Optional;

/** A way to get access tokens. Each method throws {@link Unreachable} with the reason if it gets none. */
interface Grant {
    /** Its {@code lifetime} is empty if the authorization server does not tell. */
    record Token(String value, Optional<Duration> lifetime) {}

    Token obtain();

    /** A new token for one that may have expired, if that needs nobody's help. */
    Optional<Token> refresh();
}
