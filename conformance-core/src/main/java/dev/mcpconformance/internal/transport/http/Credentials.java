package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.oauth.Access;
import dev.mcpconformance.internal.oauth.Tokens;
import dev.mcpconformance.internal.threads.Daemons;
import dev.mcpconformance.internal.wire.Event;
import dev.mcpconformance.internal.wire.Headers;
import dev.mcpconformance.internal.wire.HttpRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** The user's headers, and the token that the kit has got. They are asked for at each request, since that token changes during a run. */
final class Credentials {
    private static final Duration TICK = Duration.ofMillis(100);

    private final Headers given;
    private final Access access;

    Credentials(Headers given, Access access) {
        this.given = given;
        this.access = access;
    }

    /** Any thread may call this, and it never waits. */
    Headers headers() {
        return access.tokens()
                .map(tokens -> given.with(Headers.AUTHORIZATION, tokens.authorization()))
                .orElse(given);
    }

    /** The request with a token that has not expired. One whose token a check chose stays as it is. */
    HttpRequest upToDate(HttpRequest request, Consumer<Event> sink) {
        return tokensOf(request)
                .map(tokens -> {
                    if (tokens.isDue()) {
                        whilePaused(tokens::renewIfDue, sink);
                    }
                    return request.withAuthorization(tokens.authorization());
                })
                .orElse(request);
    }

    /** Returns whether there is now a newer token than the one that this request was refused with. */
    boolean renewAfter(HttpRequest refused, Consumer<Event> sink) {
        String sent = refused.headers().get(Headers.AUTHORIZATION).orElse("");
        return tokensOf(refused)
                .map(tokens -> {
                    whilePaused(() -> tokens.renewIfCurrent(sent), sink);
                    return !tokens.authorization().equals(sent);
                })
                .orElse(false);
    }

    private Optional<Tokens> tokensOf(HttpRequest request) {
        return access.tokens()
                .filter(tokens -> request.headers()
                        .get(Headers.AUTHORIZATION)
                        .filter(tokens::includes)
                        .isPresent());
    }

    /** Stops the clocks for as long as the renewal takes, so that no server is blamed for that time. */
    private static void whilePaused(Runnable renewal, Consumer<Event> sink) {
        Runnable pause =
                () -> sink.accept(new Event.Paused(System.nanoTime() + 3 * TICK.toNanos(), false, System.nanoTime()));
        CountDownLatch done = new CountDownLatch(1);
        pause.run();
        Daemons.start("renewal", () -> {
            while (!Daemons.await(done, TICK)) {
                pause.run();
            }
        });
        try {
            renewal.run();
        } finally {
            done.countDown();
        }
    }
}
