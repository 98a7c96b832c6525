package dev.mcpconformance.internal.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokensTest {
    private Instant now = Instant.EPOCH;
    private final List<String> asked = new ArrayList<>();

    private Tokens tokens(Optional<Duration> lifetime, boolean refreshes) {
        return new Tokens(
                new Grant() {
                    @Override
                    public Token obtain() {
                        return next("login");
                    }

                    @Override
                    public Optional<Token> refresh() {
                        return refreshes ? Optional.of(next("refresh")) : Optional.empty();
                    }

                    private Token next(String how) {
                        asked.add(how);
                        return new Token("t" + asked.size(), lifetime);
                    }
                },
                () -> now);
    }

    @ParameterizedTest
    @CsvSource({"3600, 3570", "4, 2"})
    void isRenewedBeforeItExpires(int lifetime, int due) {
        Tokens tokens = tokens(Optional.of(Duration.ofSeconds(lifetime)), true);

        now = Instant.ofEpochSecond(due).minusMillis(1);
        tokens.renewIfDue();
        assertThat(tokens.authorization()).isEqualTo("Bearer t1");

        now = Instant.ofEpochSecond(due);
        tokens.renewIfDue();
        assertThat(tokens.authorization()).isEqualTo("Bearer t2");
        assertThat(tokens.isDue()).isFalse();
    }

    @Test
    void requestsThatWereRefusedTogetherShareOneRenewal() {
        Tokens tokens = tokens(Optional.empty(), true);

        tokens.renewIfCurrent("Bearer t1");
        tokens.renewIfCurrent("Bearer t1");

        assertThat(asked).containsExactly("login", "refresh");
        assertThat(tokens.includes("Bearer t1")).isTrue();
    }

    @Test
    void personIsAskedAgainOnlyWhenTheTimeIsUp() {
        Tokens tokens = tokens(Optional.of(Duration.ofMinutes(5)), false);

        tokens.renewIfCurrent("Bearer t1");
        assertThat(asked).containsExactly("login");

        now = Instant.ofEpochSecond(300);
        tokens.renewIfDue();
        assertThat(asked).containsExactly("login", "login");
    }
}
