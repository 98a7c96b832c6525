package dev.mcpconformance.internal.transport.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mcpconformance.fixtures.reference.http.AuthorizationServer;
import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.TokenGate;
import dev.mcpconformance.internal.oauth.LoginListener;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.proof.Reference;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class CredentialsTest {
    private static final LoginListener NOBODY = new LoginListener() {
        @Override
        public void secret(String value) {}

        @Override
        public boolean mayShow(String text) {
            return true;
        }

        @Override
        public void visit(URI url) {}
    };

    private final List<Event> events = new CopyOnWriteArrayList<>();
    private AuthorizationServer issuer;

    /** The authorization server holds the renewal until the kit has said three times that it is paused. */
    @Test
    void clocksStopForAsLongAsARenewalTakes() throws IOException {
        try (HttpServer http = Reference.listen(server -> {
                    server.exchanges()
                            .before(
                                    exchange -> exchange.path().endsWith("/token")
                                            && !issuer.issued().isEmpty(),
                                    any -> await().until(() -> events.size() >= 3));
                    issuer = AuthorizationServer.install(server);
                    TokenGate.oauth(server, issuer);
                });
                HttpSite site = Sites.of(
                        HttpTarget.of(http.url().toString())
                                .loggingIn(login -> login.asClient(AuthorizationServer.CLIENT_ID)
                                        .withSecret(AuthorizationServer.CLIENT_SECRET)),
                        Duration.ZERO)) {
            site.logIn(Sites.INITIALIZE, NOBODY);
            issuer.expireTokens();
            Requests client = new Requests(site);

            assertThat(new RoundTrip(site, client, client.post(Sites.INITIALIZE))
                            .open(events::add)
                            .status())
                    .isEqualTo(200);
            assertThat(issuer.issued()).hasSize(2);
            assertThat(events)
                    .allMatch(event -> event instanceof Event.Paused pause
                            && !pause.isRateLimit()
                            && pause.untilNanos() > pause.nanos());
        }
    }
}
