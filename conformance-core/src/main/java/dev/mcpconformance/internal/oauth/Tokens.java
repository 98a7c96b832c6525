package dev.mcpconformance.internal.oauth;

import dev.mcpconformance.internal.wire.Unreachable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The access token of a run, which is renewed when it expires. Any thread may use it. */
public final class Tokens {
    private static final Duration LONGEST_MARGIN = Duration.ofSeconds(30);

    /** As a header has it. */
    private record Current(String authorization, Optional<Instant> due) {}

    private final Grant grant;
    private final InstantSource clock;
    private final Set<String> issued = ConcurrentHashMap.newKeySet();
    private volatile Current current;
    private @Nullable Unreachable failure;

    Tokens(Grant grant, InstantSource clock) {
        this.grant = grant;
        this.clock = clock;
        this.current = accept(grant.obtain());
    }

    /** It is renewed early, so that no request crosses its expiry on the wire. */
    private Current accept(Grant.Token token) {
        String authorization = "Bearer " + token.value();
        issued.add(authorization);
        return new Current(
                authorization,
                token.lifetime()
                        .map(lifetime -> clock.instant()
                                .plus(lifetime)
                                .minus(Collections.min(List.of(LONGEST_MARGIN, lifetime.dividedBy(2))))));
    }

    /** The value for the Authorization header. It never waits. */
    public String authorization() {
        return current.authorization();
    }

    /** Whether this is that value, or was. */
    public boolean includes(String authorization) {
        return issued.contains(authorization);
    }

    public boolean isDue() {
        return current.due().filter(due -> !clock.instant().isBefore(due)).isPresent();
    }

    public synchronized void renewIfDue() {
        if (isDue()) {
            renew(() -> grant.refresh().or(() -> Optional.of(grant.obtain())));
        }
    }

    /** Requests that were refused together share one renewal. */
    public synchronized void renewIfCurrent(String refused) {
        if (refused.equals(authorization())) {
            renew(grant::refresh);
        }
    }

    /** After one failure the authorization server is not asked again. */
    private void renew(Supplier<Optional<Grant.Token>> source) {
        if (failure == null) {
            try {
                source.get().ifPresent(token -> current = accept(token));
                return;
            } catch (Unreachable refusal) {
                failure = refusal.after("The token could not be renewed in mid-run. ");
            }
        }
        throw failure;
    }
}
