package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.wire.Headers;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** Honours status 429. All requests pause together, and the pauses of one unbroken streak of refusals share a budget. */
final class RateLimit {
    private static final Duration UNLESS_TOLD = Duration.ofSeconds(1);
    private static final Duration SHORTEST = Duration.ofMillis(100);

    private final long budgetNanos;
    private long pausedNanos;
    private long resumeNanos = System.nanoTime();
    private boolean spent;

    RateLimit(Duration budget) {
        this.budgetNanos = budget.toNanos();
    }

    /** Pauses as this response asks. Returns false if the budget does not allow it. */
    synchronized boolean pauseFor(Headers headers) {
        long now = System.nanoTime();
        Duration asked = headers.get("Retry-After").flatMap(RateLimit::parse).orElse(UNLESS_TOLD);
        long until = now + Math.max(asked.toNanos(), SHORTEST.toNanos());
        long more = Math.max(0, until - Math.max(now, resumeNanos));
        spent |= more > budgetNanos - pausedNanos;
        if (!spent) {
            pausedNanos += more;
            resumeNanos = Math.max(resumeNanos, until);
        }
        return !spent;
    }

    /** Any response but a 429 shows that the limit lifts. */
    synchronized void endStreak() {
        pausedNanos = 0;
    }

    /** Whether a streak has passed the budget. It stays so, since a request was given up. */
    synchronized boolean isSpent() {
        return spent;
    }

    synchronized long resumeNanos() {
        return resumeNanos;
    }

    static Optional<Duration> parse(String retryAfter) {
        if (retryAfter.matches("\\d{1,9}(\\.\\d+)?")) {
            return Optional.of(Duration.ofMillis(Math.round(Double.parseDouble(retryAfter) * 1000)));
        }
        try {
            Instant when = ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toInstant();
            return Optional.of(Duration.ofSeconds(Math.max(
                    0,
                    Math.min(
                            Integer.MAX_VALUE,
                            Duration.between(Instant.now(), when).toSeconds() + 1))));
        } catch (DateTimeParseException neither) {
            return Optional.empty();
        }
    }
}
