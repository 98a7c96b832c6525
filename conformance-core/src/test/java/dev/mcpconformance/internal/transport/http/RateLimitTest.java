package dev.mcpconformance.internal.transport.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcpconformance.fixtures.reference.http.HttpServer;
import dev.mcpconformance.fixtures.reference.http.Response;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.proof.Reference;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RateLimitTest {
    private static final Headers FOR_A_MINUTE = Headers.NONE.with("Retry-After", "60");
    private static final Headers FOR_TWO_MINUTES = Headers.NONE.with("Retry-After", "120");

    private final RateLimit limit = new RateLimit(Duration.ofSeconds(100));

    @Test
    void pausesOfOneStreakAddUp() {
        assertThat(limit.pauseFor(FOR_A_MINUTE)).isTrue();
        assertThat(limit.pauseFor(FOR_TWO_MINUTES)).isFalse();

        limit.endStreak();
        assertThat(limit.isSpent()).isTrue();
    }

    @Test
    void eachStreakHasTheWholeBudget() {
        assertThat(limit.pauseFor(FOR_A_MINUTE)).isTrue();
        limit.endStreak();

        assertThat(limit.pauseFor(FOR_TWO_MINUTES)).isTrue();
    }

    @Test
    void limitThatLiftsIsWaitedOutAgainAndAgain() throws IOException {
        AtomicInteger requests = new AtomicInteger();
        try (HttpServer http = Reference.listen(server -> server.answer(
                        any -> requests.incrementAndGet() % 2 == 1,
                        Response.empty(429).withHeader("Retry-After", "0.1")));
                HttpSite site = Sites.of(http, Duration.ofMillis(150))) {
            Requests client = new Requests(site);
            for (int round = 0; round < 3; round++) {
                assertThat(Sites.status(site, client, client.post(Sites.INITIALIZE)))
                        .isEqualTo(200);
            }
        }
    }

    @Test
    void limitThatStaysIsGivenUpOn() throws IOException {
        try (HttpServer http = Reference.listen(
                        server -> server.answer(any -> true, Response.empty(429).withHeader("Retry-After", "0.1")));
                HttpSite site = Sites.of(http, Duration.ofMillis(150))) {
            Requests client = new Requests(site);

            assertThat(Sites.status(site, client, client.post(Sites.INITIALIZE)))
                    .isEqualTo(429);
            assertThat(site.rateLimit().isSpent()).isTrue();
        }
    }
}
