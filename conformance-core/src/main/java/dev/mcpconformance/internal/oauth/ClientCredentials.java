package dev.mcpconformance.internal.oauth;

import com.nimbusds.oauth2.sdk.ClientCredentialsGrant;
import java.util.List;
import java.util.Optional;

/** Logs in as a machine, with an id and a secret. */
record ClientCredentials(OauthClient client, OauthClient.Identity identity, List<String> scopes) implements Grant {
    @Override
    public Token obtain() {
        return client.request(identity, new ClientCredentialsGrant(), scopes);
    }

    @Override
    public Optional<Token> refresh() {
        return Optional.of(obtain());
    }
}
