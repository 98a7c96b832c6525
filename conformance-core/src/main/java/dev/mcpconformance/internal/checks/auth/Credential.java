package dev.mcpconformance.internal.checks.auth;

import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.wire.Headers;
import java.util.function.UnaryOperator;

/**
 * What a check sends in place of the run's token.
 *
 * @param description completes "a request with"
 */
record Credential(String description, UnaryOperator<Input> change) {
    static final Credential NONE =
            new Credential("no token", input -> input.withHeaders(headers -> headers.without(Headers.AUTHORIZATION)));
    static final Credential MADE_UP = token("a made-up token", "mcp-conformance-made-up-token");

    static Credential token(String description, String token) {
        return header(description, "Bearer " + token);
    }

    static Credential header(String description, String value) {
        return new Credential(
                description, input -> input.withHeaders(headers -> headers.with(Headers.AUTHORIZATION, value)));
    }

    Input on(Input input) {
        return change.apply(input).invalid("a request without a good token");
    }
}
