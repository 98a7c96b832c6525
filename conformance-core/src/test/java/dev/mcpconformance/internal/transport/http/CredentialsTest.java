package dev.mcpconformance.internal.transport.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.proof.Reference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CredentialsTest {
    @Test
    void eachRequestHasTheCredentialsOfItsTime() {
        AtomicInteger issued = new AtomicInteger();
        Credentials renewed = () -> Headers.NONE.with(Headers.AUTHORIZATION, "Bearer " + issued.incrementAndGet());
        try (HttpServer http = Reference.listen();
                HttpSite site = Sites.of(http, renewed, Duration.ZERO)) {
            Requests client = new Requests(site);

            assertThat(List.of(
                            client.post(Sites.INITIALIZE),
                            client.listen(),
                            client.resume("7"),
                            client.endSession(),
                            client.document("/metadata").orElseThrow()))
                    .map(request -> request.headers().get(Headers.AUTHORIZATION).orElse("none"))
                    .containsExactly("Bearer 1", "Bearer 2", "Bearer 3", "Bearer 4", "none");
        }
    }
}
